# Motions recur across IBM's sets in other words. A topic matches if it holds one of these phrases.

# The held-out motions of CE-2015, where Evidence Sentences trains on them or on one close to them.
articles_test: [holocaust, voucher, tobacco, tower blocks, internet censorship]
# The test topics of Evidence Sentences, where CE-2015 trains on them.
evidence_test: [video games, multiculturalism, gambling, performance enhancing, endangered species]
# The test topics of the claim stance set, where ArgKP has them.
stance_test: [atheism, intellectual property, retirement, austerity, bear arms, affirmative action]

# Set aside from every set, to choose checkpoints and settings.
dev: [monarchy, wind power, wind turbines, myanmar, year round, polygamy, zoos, flat tax, homeschooling]
stance_dev: [advertising, hydroelectric, asean, voucher, blasphemy, term limits]
