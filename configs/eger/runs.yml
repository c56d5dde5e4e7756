# The runs behind Tables 2, 3 and 5. Each names a config of this folder, or else a trained model.
# `auxiliary` gives the layer that each further task of the tagger feeds from, and `steps` replaces
# the config's number of updates.
blcc: {config: blcc, levels: [paragraph, essay], seeds: 3}
blcc-long: {config: blcc, levels: [essay], steps: 5400}
lstm-er: {config: lstm-er, levels: [paragraph, essay]}
parser: {config: parser, levels: [paragraph, essay]}
transition-parser: {config: transition-parser, levels: [paragraph]}
ilp: {config: ilp, levels: [paragraph, essay]}
bl: {config: bl, levels: [paragraph, essay]}
bl-c1: {config: bl, levels: [essay], auxiliary: {units: 1}}
bl-r1: {config: bl, levels: [essay], auxiliary: {relations: 1}}
bl-c3: {config: bl, levels: [essay], auxiliary: {units: 3}}
bl-r3: {config: bl, levels: [essay], auxiliary: {relations: 3}}
bl-c1-r2: {config: bl, levels: [essay], auxiliary: {units: 1, relations: 2}}
bl-c3-r3: {config: bl, levels: [essay], auxiliary: {units: 3, relations: 3}}
transformer: {model: essays, levels: [paragraph, essay]}
