# Test figures published by Laha and Raykar (2016), as [AVGP, AUC].

# Tables 9 and 10. Each has its own settings; ours are those of Table 9.
claim:
  concat-cbow-cnn: [0.3, 0.863]
  concat-cbow-rnn: [0.276, 0.868]
  concat-rnn-cnn: [0.307, 0.867]
  concat-cnn-rnn: [0.28, 0.855]
  concat-rnn-rnn: [0.27, 0.864]
  concat-cnn-cnn: [0.304, 0.873]
  bilinear-cbow-cnn: [0.237, 0.831]
  bilinear-cbow-rnn: [0.263, 0.832]
  bilinear-rnn-cnn: [0.254, 0.828]
  bilinear-cnn-rnn: [0.268, 0.857]
  bilinear-rnn-rnn: [0.263, 0.855]
  bilinear-cnn-cnn: [0.237, 0.82]
  conditional-state-cnn-rnn: [0.248, 0.873]
  conditional-state-rnn-rnn: [0.266, 0.86]
  conditional-input-cnn-rnn: [0.254, 0.873]
  conditional-input-rnn-rnn: [0.246, 0.86]
  conditional-state-input-cnn-rnn: [0.264, 0.856]
  conditional-state-input-rnn-rnn: [0.247, 0.862]
  concat-sentence: [0.17, 0.83]
# Table 11
expert:
  conditional-state-input-rnn-rnn: [0.257, 0.823]
  concat-cnn-cnn: [0.254, 0.819]
  concat-sentence: [0.225, 0.805]
# Table 12
study:
  concat-cnn-cnn: [0.297, 0.869]
  concat-rnn-cnn: [0.29, 0.863]
  concat-sentence: [0.236, 0.844]
# Table 13
wikiqa:
  concat-cbow-cnn: [0.162, 0.735]
  concat-cbow-rnn: [0.187, 0.74]
  concat-rnn-cnn: [0.15, 0.727]
  concat-cnn-rnn: [0.119, 0.66]
  concat-rnn-rnn: [0.171, 0.705]
  concat-cnn-cnn: [0.179, 0.74]
  bilinear-cbow-cnn: [0.129, 0.672]
  bilinear-cbow-rnn: [0.119, 0.656]
  bilinear-rnn-cnn: [0.122, 0.676]
  bilinear-cnn-rnn: [0.131, 0.681]
  bilinear-rnn-rnn: [0.149, 0.688]
  bilinear-cnn-cnn: [0.129, 0.712]
  conditional-state-cnn-rnn: [0.122, 0.681]
  conditional-state-rnn-rnn: [0.171, 0.739]
  conditional-input-cnn-rnn: [0.141, 0.713]
  conditional-input-rnn-rnn: [0.184, 0.729]
  conditional-state-input-cnn-rnn: [0.186, 0.726]
  conditional-state-input-rnn-rnn: [0.169, 0.714]
# Table 6
motions:
  concat-cnn-cnn: [0.173, 0.812]
