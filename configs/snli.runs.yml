# Laha and Raykar's best architecture for entailment, with the settings of their Table 14.
conditional-state-rnn-rnn:
  combiner: conditional-state
  context: rnn
  target: rnn
  cell: gru
  rnn_width: 500
  l2: 0
  training.max_epochs: 6
  training.score_weights.pair_avgp: 0.0
  training.score_weights.pair_accuracy: 1.0
