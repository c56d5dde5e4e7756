title: "spacy-argmine"
description: >
  Trains the bundled pipelines and reproduces Eger et al. (2017) and Laha and Raykar (2016).
  `assets/README.md` says where to get the corpora, and `docs/training.md` explains each step.

vars:
  # Each corpus is its official zip, or a folder that holds it unpacked.
  essays: "assets/ArgumentAnnotatedEssays-2.0.zip"
  ce2014: "assets/CE-ACL-2014.v0.zip"
  ce2015: "assets/CE-EMNLP-2015.v3.zip"
  evidence: "assets/EvidenceSentences.zip"
  stance: "assets/CS_EACL-2017.v1.zip"
  argkp: "assets/KPA_2021_shared_task.zip"
  argq: "assets/arg_quality_rank_30k.zip"
  # The folders of Perspectrum's JSON files, and of Polis exports.
  perspectrum: "assets/perspectrum"
  polis: "assets/polis"
  wikiqa: "assets/WikiQACorpus.zip"
  snli: "assets/snli_1.0.zip"
  cdcp: "assets/cdcp_acl17.zip"
  abstrct: "assets/abstrct-master.zip"
  persuade: "assets/feedback-prize-2021.zip"
  # The folder of the German XML files.
  microtexts: "assets/microtexts-de"
  # Other people's texts that the general models also learn from, if they are there.
  found: "assets/open-arguments-found.jsonl"
  # The folder of the genres that they are measured on.
  genres: "assets/genres"
  # "general" or "general-large".
  general: "general"
  # The file in configs/ that `train` uses.
  config: "essays"
  # The bundled pipeline that `bundle` replaces. `export` uses its description for a config that has
  # none of its own in configs/NAME.meta.json.
  model: "essays"
  # What a config with a distiller learns from, or the string "null".
  teacher: "essays-large"
  # The GPU to use, or -1 for the CPU.
  gpu_id: -1

directories: ["assets", "corpus", "training", "metrics", "packages"]

# spaCy's own `checksum` is an MD5, and only SHA-256 sums are known: `check-assets` compares those.
assets:
  - dest: "assets/ArgumentAnnotatedEssays-2.0.zip"
    url: "https://tudatalib.ulb.tu-darmstadt.de/bitstreams/1ae1718d-7e65-42ba-9e84-dbf52fe92f56/download"
    description: "Argument Annotated Essays v2. If the site refuses the download, save it here by hand."
    sha256: "7d592ccdebfcce580b2d3d9bb53c93da691cbb3ac2741e8d403a7d1599e60de7"
  - dest: "assets/feedback-prize-2021.zip"
    description: "PERSUADE 1.0. Kaggle needs an account, so save it here by hand."
    extra: true
  - dest: "assets/CE-ACL-2014.v0.zip"
    url: "https://www.research.ibm.com/haifa/dept/vst/files/IBM_Debater_(R)_CE-ACL-2014.v0.zip"
    extra: true
  - dest: "assets/CE-EMNLP-2015.v3.zip"
    url: "https://www.research.ibm.com/haifa/dept/vst/files/IBM_Debater_(R)_CE-EMNLP-2015.v3.zip"
    extra: true
  - dest: "assets/EvidenceSentences.zip"
    url: "https://www.research.ibm.com/haifa/dept/vst/files/IBM_Debater_(R)_EvidenceSentences.zip"
    extra: true
  - dest: "assets/CS_EACL-2017.v1.zip"
    url: "https://www.research.ibm.com/haifa/dept/vst/files/IBM_Debater_(R)_CS_EACL-2017.v1.zip"
    extra: true
  - dest: "assets/KPA_2021_shared_task.zip"
    url: "https://github.com/IBM/KPA_2021_shared_task/archive/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2.zip"
    extra: true
  - dest: "assets/arg_quality_rank_30k.zip"
    url: "https://www.research.ibm.com/haifa/dept/vst/files/IBM_Debater_(R)_arg_quality_rank_30k.zip"
    extra: true
  - dest: "assets/perspectrum"
    git: {repo: "https://github.com/CogComp/perspectrum", branch: master, path: data/dataset}
    extra: true
  - dest: "assets/polis"
    git: {repo: "https://github.com/compdemocracy/openData", branch: master, path: scoop-hivemind.ubi}
    extra: true
  - dest: "assets/WikiQACorpus.zip"
    url: "https://download.microsoft.com/download/E/5/f/E5FCFCEE-7005-4814-853D-DAA7C66507E0/WikiQACorpus.zip"
    sha256: "467c13f9e104552c0a9c16f41836ca8d89f9c0cc4b6e4355e104d5c3109ffa45"
    extra: true
  - dest: "assets/snli_1.0.zip"
    url: "https://nlp.stanford.edu/projects/snli/snli_1.0.zip"
    sha256: "afb3d70a5af5d8de0d9d81e2637e0fb8c22d1235c2749d83125ca43dab0dbd3e"
    extra: true
  - dest: "assets/cdcp_acl17.zip"
    url: "https://facultystaff.richmond.edu/~jpark/data/cdcp_acl17.zip"
    extra: true
  - dest: "assets/abstrct-master.zip"
    url: "https://gitlab.com/tomaye/abstrct/-/archive/master/abstrct-master.zip"
    extra: true
  - dest: "assets/microtexts-de"
    git: {repo: "https://github.com/peldszus/arg-microtexts", branch: master, path: corpus/de}
    extra: true

workflows:
  all: [convert, train, export, evaluate, package]
  general: [general-prepare, general-train, general-export]
  general-taught: [general-teach, general-long, general-refined, general-average]
  school: [school-convert, school-train, school-export]
  corpora: [comments-train, abstrct-train, microtexts-train]
  debate: [debate-convert, points-convert, debate-train, stance-train, debate-export, debate-evaluate]
  points: [points-convert, points-train, points-export, points-evaluate]
  eger: [convert, eger-prepare, eger-compare]
  laha: [laha-convert, laha-claim, laha-evidence, laha-converge, laha-motions, laha-wikiqa, laha-snli]

commands:
  - name: check-assets
    help: "Compare the downloads with their known checksums"
    script:
      - "python scripts/check_assets.py project.yml"
    no_skip: true

  - name: general-prepare
    help: "Join Open Arguments with those of the other corpora that are at hand"
    script:
      - >-
        python scripts/prepare_general.py corpus/general '${vars.found}' '${vars.cdcp}'
        '${vars.ce2014}'
    outputs: [corpus/general/train.spacy, corpus/general/dev.spacy]
    no_skip: true

  - name: general-train
    help: "Train a general model"
    script:
      - >-
        python -m spacy train configs/${vars.general}.cfg --output training/${vars.general}
        --paths.train corpus/general/train.spacy --paths.dev corpus/general/dev.spacy
        --gpu-id ${vars.gpu_id}
    deps: ["configs/${vars.general}.cfg", corpus/general/train.spacy]
    outputs: ["training/${vars.general}/model-best"]

  - name: general-export
    help: "Average its last checkpoints, calibrate them and store them as int8"
    script:
      - >-
        python scripts/export_general.py training/${vars.general} configs/${vars.general}.meta.json
        corpus/general/dev.spacy training/${vars.general}/model-export --essays '${vars.essays}'
        --persuade '${vars.persuade}'
    deps: ["training/${vars.general}/model-best"]
    outputs: ["training/${vars.general}/model-export"]
    no_skip: true

  - name: general-teach
    help: "Add real texts that general-large labels to the training data"
    script:
      - >-
        python scripts/teach_general.py general-large corpus/general '${vars.cdcp}' '${vars.ce2015}'
        '${vars.argq}' '${vars.polis}'
    deps: [corpus/general/train.spacy]
    outputs: [corpus/general/taught.spacy]
    no_skip: true

  - name: general-long
    help: "Train the exported general model further, on all those texts"
    script:
      - >-
        python -m spacy train configs/general.cfg --output training/general-long --system.seed 1
        --paths.start training/general/model-export --paths.train corpus/general/taught.spacy
        --paths.dev corpus/general/dev.spacy --gpu-id ${vars.gpu_id}
    deps: [training/general/model-export, corpus/general/taught.spacy]
    outputs: [training/general-long/model-best]

  - name: general-refined
    help: "The same in fewer steps, and then at half the rate without the teacher's labels"
    script:
      - >-
        python -m spacy train configs/general.cfg --output training/general-short
        --paths.start training/general/model-export --paths.train corpus/general/taught.spacy
        --paths.dev corpus/general/dev.spacy --gpu-id ${vars.gpu_id} --training.max_steps 1600
        --training.optimizer.learn_rate.total_steps 1600 --training.logger.start 1200
      - >-
        python scripts/export_general.py training/general-short configs/general.meta.json
        corpus/general/dev.spacy training/general-short/model-export
      - >-
        python -m spacy train configs/general.cfg --output training/general-refined --system.seed 2
        --paths.start training/general-short/model-export --paths.train corpus/general/train.spacy
        --paths.dev corpus/general/dev.spacy --gpu-id ${vars.gpu_id} --training.max_steps 1000
        --training.optimizer.learn_rate.total_steps 1000 --training.logger.start 600
        --training.optimizer.learn_rate.initial_rate 0.0005
    deps: [training/general/model-export, corpus/general/taught.spacy]
    outputs: [training/general-refined/model-best]

  - name: general-average
    help: "Export the mean of those two runs"
    script:
      - >-
        python scripts/export_general.py training/general-long configs/general.meta.json
        corpus/general/dev.spacy training/general-taught/model-export --essays '${vars.essays}'
        --persuade '${vars.persuade}' --average-with training/general-refined
    deps: [training/general-long/model-best, training/general-refined/model-best]
    outputs: [training/general-taught/model-export]
    no_skip: true

  - name: general-evaluate
    help: "Score a bundled general model on the genres and the essays, beside the essay model"
    script:
      - >-
        python scripts/score_general.py ${vars.general} '${vars.genres}' '${vars.essays}'
        metrics/${vars.general}.json --gpu-id ${vars.gpu_id}
      - >-
        python scripts/score_general.py essays '${vars.genres}' '${vars.essays}'
        metrics/essays-genres.json --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: school-convert
    help: "Convert PERSUADE, and draw the texts to train on"
    script:
      - >-
        python -m spacy_argmine convert '${vars.persuade}' corpus/persuade --from persuade --to jsonl
      - "python scripts/prepare_school.py corpus/persuade corpus/school"
    outputs: [corpus/school/train.jsonl, corpus/school/dev.spacy]
    no_skip: true

  - name: school-train
    help: "Train the school model, from the weights of the bundled general model"
    script:
      - >-
        python -m spacy train configs/school.cfg --output training/school --gpu-id ${vars.gpu_id}
        --paths.train corpus/school/train.jsonl --paths.dev corpus/school/dev.spacy
    deps: [configs/school.cfg, corpus/school/train.jsonl]
    outputs: [training/school/model-best]

  - name: school-export
    help: "Average its last checkpoints, choose its thresholds on dev, and score it on test"
    script:
      - >-
        python scripts/export_school.py training/school configs/school.meta.json
        corpus/school/dev.spacy corpus/persuade/test.jsonl training/school/model-export
    deps: [training/school/model-best]
    outputs: [training/school/model-export]
    no_skip: true

  - name: feedback-evaluate
    help: "Score the bundled models' spans, checklists and findings on PERSUADE"
    script:
      - "python scripts/score_feedback.py school corpus/persuade metrics/school-feedback.json"
      - >-
        python scripts/score_feedback.py general corpus/persuade metrics/general-feedback.json
        --essays '${vars.essays}'
    deps: [corpus/persuade/test.jsonl]
    no_skip: true

  - name: release
    help: "Put the export of `model` into the package, sharing what it can; only for a release"
    script:
      - >-
        python scripts/bundle_model.py training/${vars.model}/model-export
        spacy_argmine/models/${vars.model}
    deps: ["training/${vars.model}/model-export"]
    no_skip: true

  # The corpus is not among the deps, so that a missing one gets the converter's message.
  - name: convert
    help: "Convert the essays to DocBin, split 286/36/80"
    script:
      - "python -m spacy_argmine convert '${vars.essays}' corpus/essays --from essays"
    outputs: [corpus/essays/train.spacy, corpus/essays/dev.spacy, corpus/essays/test.spacy]
    no_skip: true

  - name: train
    help: "Train, scoring each epoch on the dev essays"
    script:
      - >-
        python -m spacy train configs/${vars.config}.cfg --output training/${vars.config}
        --paths.train corpus/essays/train.spacy --paths.dev corpus/essays/dev.spacy
        --paths.teacher ${vars.teacher} --gpu-id ${vars.gpu_id}
    deps:
      - "configs/${vars.config}.cfg"
      - corpus/essays/train.spacy
      - corpus/essays/dev.spacy
      - spacy_argmine/_decoding
      - spacy_argmine/_doc
      - spacy_argmine/_encoders
      - spacy_argmine/_models
      - spacy_argmine/_nn
      - spacy_argmine/_text
      - spacy_argmine/_training
    outputs: ["training/${vars.config}/model-best"]

  - name: export
    help: "Store the weights as int8, calibrated on dev, with their data, licence and scores"
    script:
      - >-
        python scripts/export_model.py training/${vars.config} configs/${vars.model}.meta.json
        corpus/essays training/${vars.config}/model-export
    deps: ["training/${vars.config}/model-best", corpus/essays/test.spacy]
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
        python scripts/export_model.py training/${vars.model} configs/${vars.model}.meta.json
        corpus/essays spacy_argmine/models/${vars.model}
    deps: ["training/${vars.model}/model-best", corpus/essays/test.spacy]
    no_skip: true

  - name: quantisation
    help: "Score a bundled pipeline's run in float32, beside its export"
    script:
      - >-
        python benchmarks/quantisation.py training/${vars.model} corpus/essays/test.spacy
        metrics/${vars.model}-quantisation.json
    deps: ["training/${vars.model}/model-export", corpus/essays/test.spacy]
    no_skip: true

  - name: stock-train
    help: "Train the pipeline of spaCy's stock components that `benchmark` compares with"
    script:
      - >-
        python -m spacy train configs/stock.cfg --output training/stock --gpu-id ${vars.gpu_id}
        --paths.train corpus/essays/train.spacy --paths.dev corpus/essays/dev.spacy
    deps: [configs/stock.cfg, corpus/essays/train.spacy, corpus/essays/dev.spacy]
    outputs: [training/stock/model-best]

  - name: benchmark
    help: "Measure the bundled pipelines' layout tolerance, speed and memory"
    script:
      - >-
        python benchmarks/layouts.py corpus/essays/test.spacy --model general
        --output metrics/general-layouts.json
      - >-
        python benchmarks/layouts.py corpus/essays/test.spacy --model essays
        --output metrics/essays-layouts.json
      - >-
        python benchmarks/layouts.py corpus/essays/test.spacy --model essays-large
        --output metrics/essays-large-layouts.json
      - >-
        python benchmarks/speed.py corpus/essays/test.spacy --stock training/stock/model-best
        --output metrics/speed.json
      - "python benchmarks/scaling.py corpus/essays/test.spacy --output metrics/scaling.json"
      - "python benchmarks/serve.py corpus/essays/test.spacy --output metrics/serve.json"
    deps: [corpus/essays/test.spacy, training/stock/model-best]
    no_skip: true

  # These go on from what training/ holds. Delete a run's folder to start afresh.
  - name: comments-train
    help: "Train adapters on CDCP, with graph decoding, and score them"
    script:
      - >-
        python -m spacy_argmine train '${vars.cdcp}' --from cdcp -o training/comments --resume
        --encoder distilbert/distilroberta-base@fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b
        --adapter-rank 32 --epochs 10 --set components.argument_encoder.model.piece_dropout=0.04
        --scores metrics/comments-test.json --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: comments-bundle
    help: "Replace the comments pipeline that ships inside spacy_argmine; only for a release"
    script:
      - >-
        python scripts/export_model.py training/comments/pipeline configs/comments.meta.json
        training/comments/corpus spacy_argmine/models/comments
    no_skip: true

  - name: abstrct-train
    help: "Train and score on AbstRCT's neoplasm sets"
    script:
      - >-
        python -m spacy_argmine train '${vars.abstrct}' --from abstrct -o training/abstrct --resume
        --epochs 8 --scores metrics/abstrct-test.json --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: microtexts-train
    help: "Cross-validate on the German microtexts"
    script:
      - >-
        python -m spacy_argmine train '${vars.microtexts}' -o training/microtexts --resume --lang de
        --folds 5 --by text --scores metrics/microtexts-folds.json --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: eger-prepare
    help: "Convert the essays to paragraphs, and take the commonest vectors of en_core_web_lg"
    script:
      - >-
        python -m spacy_argmine convert '${vars.essays}' corpus/paragraphs --from essays
        --paragraphs
      - "python scripts/prune_vectors.py en_core_web_lg corpus/vectors"
    no_skip: true

  - name: eger-compare
    help: "Train and score every framing that metrics/eger lacks, and fill the manual's tables"
    script:
      - "python scripts/compare_framings.py configs/eger/runs.yml --gpu-id ${vars.gpu_id}"
      - "python scripts/write_results.py"
    no_skip: true

  - name: debate-convert
    help: "Convert IBM's sets to DocBin, and keep each task's test topics out of its training"
    script:
      - "python -m spacy_argmine convert '${vars.ce2015}' corpus/ibm-ce-2015 --from ibm-ce-2015"
      - >-
        python -m spacy_argmine convert '${vars.evidence}' corpus/ibm-evidence --from ibm-evidence
      - "python -m spacy_argmine convert '${vars.stance}' corpus/ibm-stance --from ibm-stance"
      - "python -m spacy_argmine convert '${vars.argkp}' corpus/argkp --from argkp"
      - "python scripts/prepare_debate.py configs/debate.topics.yml corpus"
    no_skip: true

  - name: debate-train
    help: "Train the classifier of claims and evidence twice, with negatives drawn in two ways"
    script:
      - >-
        python -m spacy train configs/debate.cfg --output training/debate --gpu-id ${vars.gpu_id}
        --paths.train corpus/debate/train.spacy --paths.dev corpus/debate/dev.spacy
      - >-
        python -m spacy train configs/debate.cfg --output training/debate-even --gpu-id
        ${vars.gpu_id} --paths.train corpus/debate/train.spacy --paths.dev corpus/debate/dev.spacy
        --training.batcher.even_labels true --training.batcher.off_topic 0.5
        --training.max_steps 2000 --training.eval_frequency 2000
        --training.optimizer.learn_rate.total_steps 2000
    deps:
      - configs/debate.cfg
      - corpus/debate
      - spacy_argmine/_encoders
      - spacy_argmine/_models
      - spacy_argmine/_nn
      - spacy_argmine/_text
      - spacy_argmine/_training
    outputs: [training/debate/model-best, training/debate-even/model-best]

  - name: stance-train
    help: "Train the stance adapters"
    script:
      - >-
        python -m spacy train configs/stance.cfg --output training/stance --gpu-id ${vars.gpu_id}
        --paths.train corpus/stance/train.spacy --paths.dev corpus/stance/dev.spacy
    deps:
      - configs/stance.cfg
      - corpus/stance
      - spacy_argmine/_encoders
      - spacy_argmine/_models
      - spacy_argmine/_nn
      - spacy_argmine/_text
      - spacy_argmine/_training
    outputs: [training/stance/model-best]

  - name: debate-export
    help: "Average the two classifiers, add the stance adapters, store them as int8, and calibrate"
    script:
      - >-
        python scripts/export_debate.py training/debate/model-best training/debate-even/model-best
        training/stance/model-best configs/debate.meta.json training/debate/model-export
      - >-
        python scripts/finish_debate.py training/debate/model-export corpus/debate/dev.spacy
        corpus/points/dev.jsonl
    no_skip: true

  - name: debate-evaluate
    help: "Score the exported pipeline on each set's test topics"
    script:
      - >-
        python -m spacy_argmine evaluate training/debate/model-export corpus/ibm-ce-2015/test.spacy
        --output metrics/debate-articles.json --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_argmine evaluate training/debate/model-export corpus/ibm-evidence/test.spacy
        --output metrics/debate-sentences.json --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_argmine evaluate training/debate/model-export corpus/ibm-stance/test.spacy
        --output metrics/debate-stance.json --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: debate-bundle
    help: "Replace the debate pipeline that ships inside spacy_argmine; only for a release"
    script:
      - >-
        python scripts/export_debate.py training/debate/model-best training/debate-even/model-best
        training/stance/model-best configs/debate.meta.json spacy_argmine/models/debate
        --metrics metrics
    no_skip: true

  - name: debate-finish
    help: "Calibrate the bundled debate pipeline's claims, and fit them with `neutral`; only for a release"
    script:
      - >-
        python scripts/finish_debate.py spacy_argmine/models/debate corpus/debate/dev.spacy
        corpus/points/dev.jsonl
    deps: [corpus/debate/dev.spacy, corpus/points/dev.jsonl]
    no_skip: true

  - name: debate-benchmark
    help: "Measure the shortlist, the off-topic test and the claims' calibration"
    script:
      - "python benchmarks/ranking.py '${vars.ce2015}' metrics/debate-ranking.json dev test claims time"
    no_skip: true

  - name: points-convert
    help: "Convert the sets of statements, and join them without any test topic"
    script:
      - >-
        python -m spacy_argmine convert '${vars.argkp}' corpus/statements/argkp-points --from argkp-points
        --to jsonl
      - >-
        python -m spacy_argmine convert '${vars.argq}' corpus/statements/ibm-argq --from ibm-argq
        --to jsonl
      - >-
        python -m spacy_argmine convert '${vars.perspectrum}' corpus/statements/perspectrum --from perspectrum
        --to jsonl
      - >-
        python -m spacy_argmine convert '${vars.ce2015}' corpus/statements/ibm-ce-2015 --from ibm-ce-2015
        --to jsonl
      - >-
        python -m spacy_argmine convert '${vars.ce2015}' corpus/statements/ibm-ce-2015-links --from ibm-ce-2015-links
        --to jsonl
      - >-
        python -m spacy_argmine convert '${vars.stance}' corpus/statements/ibm-stance --from ibm-stance
        --to jsonl
      - >-
        python -m spacy_argmine convert assets/open-arguments corpus/statements/open-arguments --from open-arguments
        --to jsonl
      - "python scripts/prepare_points.py configs/points.data.yml corpus/statements corpus/points"
    no_skip: true

  - name: points-train
    help: "Train the embedder of statements"
    script:
      - >-
        python -m spacy train configs/points.cfg --output training/points --gpu-id ${vars.gpu_id}
        --paths.train corpus/points/train.jsonl --paths.dev corpus/points/dev.jsonl
    deps: [configs/points.cfg, corpus/points/train.jsonl]
    outputs: [training/points/model-best]

  - name: points-export
    help: "Store it at six bits, with its data and licence"
    script:
      - >-
        python scripts/export_points.py training/points configs/points.meta.json
        training/points/model-export
    deps: [training/points/model-best]
    no_skip: true

  - name: points-evaluate
    help: "Score the bundled points model: matching, grouping, its scores, evidence and time"
    script:
      - "python benchmarks/points.py matching corpus/statements metrics/points-matching.json"
      - "python benchmarks/points.py scores corpus/statements metrics/points-scores.json"
      - "python benchmarks/points.py evidence corpus/statements metrics/points-evidence.json"
      - "python benchmarks/points.py scaling corpus/statements metrics/points-scaling.json"
    no_skip: true

  - name: polis-convert
    help: "Convert real consultations, which have no labels, to try `points` on"
    script:
      - "python -m spacy_argmine convert '${vars.polis}' corpus/polis.jsonl --from polis"
    no_skip: true

  - name: laha-convert
    help: "Rebuild the paper's three debating tasks, split 60:10:30 by pair"
    script:
      - >-
        python -m spacy_argmine convert '${vars.ce2014}' corpus/laha-claim.jsonl --from ibm-ce-2014
        --label claim
      - >-
        python -m spacy_argmine split corpus/laha-claim.jsonl corpus/laha-claim --by pair --to jsonl
      - >-
        python -m spacy_argmine convert '${vars.ce2015}' corpus/laha-expert.jsonl --from ibm-ce-2015
        --label expert
      - >-
        python -m spacy_argmine split corpus/laha-expert.jsonl corpus/laha-expert --by pair --to
        jsonl
      - >-
        python -m spacy_argmine convert '${vars.ce2015}' corpus/laha-study.jsonl --from ibm-ce-2015
        --label study
      - >-
        python -m spacy_argmine split corpus/laha-study.jsonl corpus/laha-study --by pair --to jsonl
    no_skip: true

  - name: laha-claim
    help: "All 19 architectures on the claim task"
    script:
      - >-
        python -m spacy_argmine sweep configs/laha.cfg corpus/laha-claim --output
        metrics/laha-claim.json --runs configs/laha.runs.yml --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: laha-evidence
    help: "The paper's two best architectures and its baseline, on expert and study"
    script:
      - >-
        python -m spacy_argmine sweep configs/laha.cfg corpus/laha-expert --output
        metrics/laha-expert.json --runs configs/laha.runs.yml --only conditional-state-input-rnn-rnn
        --only concat-cnn-cnn --only concat-sentence --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_argmine sweep configs/laha.cfg corpus/laha-study --output
        metrics/laha-study.json --runs configs/laha.runs.yml --only concat-cnn-cnn --only
        concat-rnn-cnn --only concat-sentence --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: laha-converge
    help: "The best three on each task for 15 epochs, and the best on more splits"
    script:
      - "python scripts/converge_laha.py claim study expert --gpu-id ${vars.gpu_id}"
    no_skip: true

  - name: laha-motions
    help: "Concat-CNN-CNN on claims, leaving one motion out"
    script:
      - >-
        python -m spacy_argmine sweep configs/laha.cfg corpus/laha-claim.jsonl --output
        metrics/laha-motions.json --runs configs/laha.runs.yml --only concat-cnn-cnn --leave-one-out
        --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: laha-wikiqa
    help: "All 19 architectures on WikiQA"
    script:
      - "python -m spacy_argmine convert '${vars.wikiqa}' corpus/wikiqa --from wikiqa --to jsonl"
      - >-
        python -m spacy_argmine sweep configs/laha.cfg corpus/wikiqa --output
        metrics/laha-wikiqa.json --runs configs/laha.runs.yml --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: laha-snli
    help: "Conditional-State-RNN-RNN on SNLI"
    script:
      - "python -m spacy_argmine convert '${vars.snli}' corpus/snli --from snli --to jsonl"
      - >-
        python -m spacy_argmine sweep configs/laha.cfg corpus/snli --output metrics/laha-snli.json
        --runs configs/snli.runs.yml --gpu-id ${vars.gpu_id}
    no_skip: true

  - name: laha-held-out
    help: "Concat-CNN-CNN on the debate model's split, after debate-convert"
    script:
      - >-
        python -m spacy_argmine sweep configs/laha.cfg corpus/held-out-expert --output
        metrics/laha-held-out-expert.json --runs configs/laha.runs.yml --only concat-cnn-cnn
        --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_argmine sweep configs/laha.cfg corpus/held-out-study --output
        metrics/laha-held-out-study.json --runs configs/laha.runs.yml --only concat-cnn-cnn --gpu-id
        ${vars.gpu_id}
    no_skip: true
