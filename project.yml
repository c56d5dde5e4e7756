title: "spacy-argmine"
description: >
  Trains the `essays` pipeline on Argument Annotated Essays v2. `assets/README.md` says where to
  get the corpus, and `docs/training.md` explains each step.

vars:
  # The official zip, or a folder that holds it unpacked.
  essays: "assets/ArgumentAnnotatedEssays-2.0.zip"
  # The name of a file in configs/.
  config: "essays"
  # The GPU to use, or -1 for the CPU.
  gpu_id: -1

directories: ["assets", "corpus", "training", "metrics", "packages"]

assets:
  - dest: "assets/ArgumentAnnotatedEssays-2.0.zip"
    url: "https://tudatalib.ulb.tu-darmstadt.de/bitstream/handle/tudatalib/2422/ArgumentAnnotatedEssays-2.0.zip"
    description: "Argument Annotated Essays v2. If the site refuses the download, save it here by hand."

workflows:
  all: [convert, train, export, evaluate, package]

commands:
  # The corpus is not among the deps, so that a missing one gets the converter's message.
  - name: convert
    help: "Convert the essays to DocBin, split 286/36/80"
    script:
      - "python -m spacy_argmine convert '${vars.essays}' corpus/essays --from essays"
    outputs: [corpus/essays/train.spacy, corpus/essays/dev.spacy, corpus/essays/test.spacy]
    no_skip: true

  - name: train
    help: "Train, keeping the checkpoint that is best on the dev essays"
    script:
      - >-
        python -m spacy train configs/${vars.config}.cfg --output training/${vars.config}
        --paths.train corpus/essays/train.spacy --paths.dev corpus/essays/dev.spacy
        --gpu-id ${vars.gpu_id}
    deps:
      - "configs/${vars.config}.cfg"
      - corpus/essays/train.spacy
      - corpus/essays/dev.spacy
      - spacy_argmine/_annotations
      - spacy_argmine/_architectures
      - spacy_argmine/_components
      - spacy_argmine/_decoding
      - spacy_argmine/_nn
      - spacy_argmine/_text
      - spacy_argmine/_training
    outputs: ["training/${vars.config}/model-best"]

  - name: export
    help: "Store the best checkpoint as int8, with its data, licence and scores"
    script:
      - >-
        python scripts/export_model.py training/${vars.config}/model-best configs/essays.meta.json
        corpus/essays/test.spacy training/${vars.config}/model-export
    deps: ["training/${vars.config}/model-best", configs/essays.meta.json, corpus/essays/test.spacy]
    outputs: ["training/${vars.config}/model-export"]
    no_skip: true

  - name: evaluate
    help: "Score the exported pipeline on the dev and test essays"
    script:
      - >-
        python -m spacy_argmine evaluate training/${vars.config}/model-export corpus/essays/dev.spacy
        --output metrics/${vars.config}-dev.json --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_argmine evaluate training/${vars.config}/model-export corpus/essays/test.spacy
        --output metrics/${vars.config}-test.json --gpu-id ${vars.gpu_id}
    deps: ["training/${vars.config}/model-export", corpus/essays/dev.spacy, corpus/essays/test.spacy]
    outputs: ["metrics/${vars.config}-dev.json", "metrics/${vars.config}-test.json"]
    no_skip: true

  - name: package
    help: "Build an installable wheel of the exported pipeline"
    script:
      - "python -m spacy package training/${vars.config}/model-export packages --build wheel --force"
    deps: ["training/${vars.config}/model-export"]
    no_skip: true

  - name: bundle
    help: "Replace the pipeline that ships inside spacy_argmine; only for a release"
    script:
      - >-
        python scripts/export_model.py training/essays/model-best configs/essays.meta.json
        corpus/essays/test.spacy spacy_argmine/models/essays
    deps: [training/essays/model-best, configs/essays.meta.json, corpus/essays/test.spacy]
    no_skip: true

  - name: benchmark
    help: "Measure the bundled pipeline's layout tolerance, speed and memory"
    script:
      - "python benchmarks/layouts.py corpus/essays/test.spacy --output metrics/essays-layouts.json"
      - "python benchmarks/speed.py corpus/essays/test.spacy --output metrics/essays-speed.json"
    deps: [corpus/essays/test.spacy]
    no_skip: true
