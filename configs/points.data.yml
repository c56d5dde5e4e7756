# What scripts/prepare_points.py takes from each corpus. A topic matches if it holds a phrase.

# The test topics of ArgKP and ArgQ, in the words of any corpus. They enter neither train nor dev.
test: [
  vaccin, social media, social network, facebook, twitter, good country, the usa is, america is,
  holocaust, public defender, olympic, three-strike, three strike, atheis, god, libertarian,
  algorithmic, factory farm, missionar, private military, mercenar, targeted killing, assassinat,
  drone, cannabis, marijuana, prayer, combat, front line, frontline,
]
# The dev topics of ArgKP and ArgQ, and those of CE-2015's motions on which settings are chosen.
dev: [
  uniform, austerity, bear arms, gun, affirmative action, gaza, intelligence test, payday,
  zero-tolerance, zero tolerance, scientology, monarchy, wind power, myanmar, year round,
]
# CE-2015's held-out motions, which Perspectrum has too. They are kept out of that corpus.
held_out: [
  primaries, contracept, leaving age, anat kamm, tobacco, speech, jobs act, voucher, nuclear weapon,
  high rise, blasphemy, mayor, asean, flag, stars and stripes, playoff, deprivation, term limit,
]

# How many statements are drawn.
argq: 14000
perspectrum_topics: 380
evidence: 650
claim_sentences: 500
plain_sentences: 900
other_sentences: 400
sideless_per_topic: 22
dev_each: 250

# Model-written frames for statements that take no side. {} stands for what a topic is about.
sideless:
  - "The committee will discuss {} on Thursday."
  - "A public hearing on {} takes place next month."
  - "The consultation on {} closes at the end of June."
  - "Our class is doing a project about {}."
  - "I read an article about {} yesterday."
  - "There was a programme about {} on the radio last night."
  - "What do other people here think about {}?"
  - "Where can I find more information on {}?"
  - "Does anyone know when the vote on {} will be?"
  - "Could you send me the report about {}?"
  - "How is {} defined in this survey?"
  - "Who is in charge of {} at the ministry?"
  - "I have no opinion on {}."
  - "I do not know enough about {} to say."
  - "I have not made up my mind about {}."
  - "I can see both sides when it comes to {}."
  - "I don't mind either way about {}."
  - "People disagree about {}."
  - "Some people support {} and others oppose it."
  - "There are arguments for and against {}."
  - "Opinions on {} vary from country to country."
  - "The question of {} has been debated for many years."
  - "This essay looks at {}."
  - "The next section describes the history of {}."
  - "Chapter four covers {}."
  - "See the appendix for figures on {}."
  - "The table below lists the laws on {} by year."
  - "The library has several books on {}."
  - "She wrote her thesis on {} in 2009."
  - "He gave a lecture on {} at the university."
  - "A documentary about {} was released in the spring."
  - "The minister was asked about {} and declined to comment."
  - "The senate scheduled a debate on {} for Monday."
  - "Researchers are collecting data on {}."
  - "The results of the poll on {} will be published on Friday."
  - "The first written mention of {} dates from the last century."
  - "The term for {} differs between languages."
  - "The rules on {} are set out in section twelve."
  - "Forms relating to {} are available at the front desk."
  - "The office that deals with {} is on the second floor."
  - "My neighbour and I talked about {} over lunch."
  - "Please send your comments on {} by email."
  - "Thank you for asking us about {}."
  - "I am writing to you about {}."
  - "Today's topic is {}."
  - "The panel on {} has five members."
  - The seminar starts at half past two.
  - The session has been moved to Wednesday.
  - The agenda is attached.
  - Minutes of the last meeting were approved.
  - Thanks for reading.
  - Thank you for the chance to comment.
  - Dear members of the council,
  - Kind regards, and have a good weekend.
  - My name is Sam and I live on the east side.
  - I have lived here for eleven years.
  - No comment.
  - Nothing to add.
  - Not sure.
  - See my answer above.
  - This is a test message.
  - Sorry for the late reply.
  - Can you repeat the question?
  - Let me explain what I mean.
  - I have three points to make.
