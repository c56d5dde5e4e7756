# Test figures published by Eger, Daxenberger and Gurevych (2017), in percent.

# Tables 2 and 3, as [accuracy, C-F1 100%, 50%, R-F1 100%, 50%, global F1 100%, 50%].
paragraph:
  # Kiperwasser and Goldberg's parser, and the LSTM-Parser.
  parser: [52.80, 26.65, 61.57, 15.57, 34.25, 19.65, 44.01]
  transition-parser: [55.68, 58.86, 68.20, 35.63, 40.87, 44.38, 51.11]
  blcc-vote: [59.34, 66.69, 74.08, 39.83, 44.02, 49.87, 55.22]
  lstm-er: [61.67, 70.83, 77.19, 45.52, 50.05, 55.42, 60.72]
  ilp: [60.32, 62.61, 73.35, 34.74, 44.29, 44.68, 55.23]
essay:
  blcc-vote: [60.46, 63.23, 69.49, 34.82, 39.68, 44.90, 50.51]
  lstm-er: [54.17, 66.21, 73.02, 29.56, 32.72, 40.87, 45.19]
  bl: [null, 49.59, 65.37, 26.28, 37.00, 34.35, 47.25]
  bl-c1: [null, 54.71, 66.84, 28.44, 37.35, 37.40, 47.92]
  bl-r1: [null, 51.32, 66.49, 26.92, 37.18, 35.31, 47.69]
  bl-c3: [null, 54.58, 67.66, 30.22, 40.30, 38.90, 50.51]
  bl-r3: [null, 53.31, 66.71, 26.65, 35.86, 35.53, 46.64]
  bl-c1-r2: [null, 52.95, 67.84, 27.90, 39.71, 36.54, 50.09]
  bl-c3-r3: [null, 54.55, 67.60, 28.30, 38.26, 37.26, 48.86]

# Table 4: the mean and deviation of STag-BLCC's C-F1 100% over single runs.
stability: {paragraph: [64.74, 1.97], essay: [60.62, 3.54]}

# Table 5: the macro F1 of B, I and O.
bio:
  paragraph: {blcc-vote: 88.32, lstm-er: 90.84, ilp: 86.67}
  essay: {blcc-vote: 90.04, lstm-er: 90.57}
