# The 19 architectures with the settings of Laha and Raykar's Table 9, as runs for `argmine sweep`.
# A name is combiner-context-target.
concat-cbow-cnn:
  {combiner: concat, context: cbow, target: cnn, filter_widths: [3], filters: 40, l2: 0}
concat-cbow-rnn:
  {combiner: concat, context: cbow, target: rnn, cell: gru, rnn_width: 300, l2: 0}
concat-rnn-cnn:
  {combiner: concat, context: rnn, target: cnn, cell: lstm, rnn_width: 200, filter_widths: [3, 4, 5], filters: 20, l2: 0}
concat-cnn-rnn:
  {combiner: concat, context: cnn, target: rnn, cell: gru, rnn_width: 200, filter_widths: [3], filters: 64, l2: 0}
concat-rnn-rnn:
  {combiner: concat, context: rnn, target: rnn, cell: gru, rnn_width: 300, l2: 0}
concat-cnn-cnn:
  {combiner: concat, context: cnn, target: cnn, filter_widths: [3, 4], filters: 64, l2: 0.01}
bilinear-cbow-cnn:
  {combiner: bilinear, context: cbow, target: cnn, filter_widths: [3, 4, 5], filters: 40, l2: 0}
bilinear-cbow-rnn:
  {combiner: bilinear, context: cbow, target: rnn, cell: gru, rnn_width: 300, l2: 0}
bilinear-rnn-cnn:
  {combiner: bilinear, context: rnn, target: cnn, cell: gru, rnn_width: 200, filter_widths: [3, 4, 5], filters: 64, l2: 0}
bilinear-cnn-rnn:
  {combiner: bilinear, context: cnn, target: rnn, cell: gru, rnn_width: 200, filter_widths: [3], filters: 10, l2: 0}
bilinear-rnn-rnn:
  {combiner: bilinear, context: rnn, target: rnn, cell: gru, rnn_width: 200, l2: 0}
bilinear-cnn-cnn:
  {combiner: bilinear, context: cnn, target: cnn, filter_widths: [3, 4], filters: 20, l2: 0}
conditional-state-cnn-rnn:
  {combiner: conditional-state, context: cnn, target: rnn, cell: gru, rnn_width: 200, filter_widths: [3, 4], filters: 100, l2: 0}
conditional-state-rnn-rnn:
  {combiner: conditional-state, context: rnn, target: rnn, cell: gru, rnn_width: 200, l2: 0}
conditional-input-cnn-rnn:
  {combiner: conditional-input, context: cnn, target: rnn, cell: gru, rnn_width: 300, filter_widths: [3, 4, 5], filters: 100, l2: 0}
conditional-input-rnn-rnn:
  {combiner: conditional-input, context: rnn, target: rnn, cell: gru, rnn_width: 100, l2: 0}
conditional-state-input-cnn-rnn:
  {combiner: conditional-state-input, context: cnn, target: rnn, cell: gru, rnn_width: 300, filter_widths: [3], filters: 300, l2: 0}
conditional-state-input-rnn-rnn:
  {combiner: conditional-state-input, context: rnn, target: rnn, cell: gru, rnn_width: 100, l2: 0}
concat-sentence:
  {combiner: concat-sentence, target: rnn, cell: gru, rnn_width: 200, l2: 0}
