// Samples that were written for this page. Their people, places and figures are invented.

const sample = (id, about, ...paragraphs) => ({
  id,
  about,
  text: paragraphs.join("\n\n"),
  isSample: true,
});

export const EXAMPLES = [
  sample(
    "A later school day",
    "An essay that answers an objection",
    "Most of us are at our desks by eight. I believe that secondary schools should start an hour later.",
    "First, a later start would help pupils to learn. Teenagers fall asleep later than adults do, and tired pupils forget much of the first lesson.",
    "Second, the journey to school would be safer, because nobody would have to cycle in the dark in winter.",
    "Admittedly, a later finish leaves less time for sport. However, teams could easily train before lessons instead.",
  ),
  sample(
    "Keep the library open",
    "A letter with room to improve",
    "Dear Councillor,",
    "I think the council should keep the Mill Street library open on Saturdays.",
    "Saturday is the only day when working families can use it. My mother finishes work at six, and the library shuts at five during the week.",
    "The building was put up in 1924 and has a green door. It stands between the bakery and the old post office, near the stop for the number 12 bus.",
    "Also, the library saves people money. Borrowing one book a week costs nothing, while buying it would cost hundreds of pounds a year.",
    "Yours sincerely,\nA reader",
  ),
  sample(
    "Car-free town centres",
    "A longer piece of opinion",
    "Every few years our town argues about traffic, and every few years it adds another car park. It is time to try something else. In my view, we should close the town centre to private cars.",
    "To begin with, car-free streets are better for our health. Exhaust fumes collect between tall buildings, and children breathe them in at the height of the exhaust pipe. People also walk more when walking is pleasant. For example, the footpath by the river has been busy ever since it was widened.",
    "Moreover, local shops would gain customers. People on foot stop to look in windows, whereas drivers pass straight through. When the High Street was closed for last summer's fair, several cafés had their best week of the year.",
    "Some people argue that a ban would be unfair to those who cannot walk far. For many older residents, a car is the only way to reach the chemist. But disabled drivers could keep their permits, and a free shuttle bus would serve everyone else.",
    "Finally, the town would win back a great deal of space. A parked car takes up as much room as ten bicycles. The square, which is now a car park, could hold a market and a playground.",
    "In conclusion, a centre without cars would be a healthier and livelier place to live.",
  ),
];

export const SIDES_EXAMPLE = {
  topic: "We should ban mobile phones in schools",
  sources: [
    sample(
      "A teacher's column (written sample)",
      "",
      "I have taught history for nineteen years. Mobile phones distract pupils and damage their ability to learn. A study of twelve schools in our county found that test results rose by six per cent after mobile phones were banned. Phones in schools also make bullying easier and harder to escape. According to the county's school psychologist, pupils are calmer and talk more at break in schools that ban phones.",
    ),
    sample(
      "A parents' newsletter (written sample)",
      "",
      "The association met on Monday. Mobile phones keep children safe on their way to and from school. Phones are also a valuable learning tool for pupils who have no computer at home. A survey of 400 teachers found that bans on mobile phones made no difference to grades and took up an hour of staff time each day. The summer fair will be held in June.",
    ),
  ],
};
