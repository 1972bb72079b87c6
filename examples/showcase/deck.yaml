# Brief: ten slides that persuade a board to buy two more electric ferries. The figures are made up.
steps:
  - {skill: starter-deck-theme, parameters: {accent: "#14537D", second_accent: "#F0A030"}}
  - skill: starter-cover-slide
    parameters: {title: The case for two more ferries, subtitle: "Board meeting: results of the first year"}
  - {skill: starter-agenda-slide}
  - {skill: starter-key-figures-slide}
  - {skill: starter-line-chart-slide}
  - {skill: starter-bar-chart-slide}
  - {skill: starter-photo-slide}
  - {skill: starter-icon-cards-slide}
  - {skill: starter-comparison-slide}
  - {skill: starter-reveal-in-turn}
  - {skill: starter-timeline-slide}
  - {skill: starter-closing-slide}
  - {skill: starter-footer-and-numbers, parameters: {footer: Harbour Ferries}}
  - {skill: starter-slide-transitions}
