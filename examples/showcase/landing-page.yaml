# Brief: a landing page for a made-up forecasting tool for small bakeries.
steps:
  - {skill: starter-design-tokens, parameters: {title: Loaf and Ledger, accent: "#b4491f"}}
  - {skill: starter-navigation-bar}
  - {skill: starter-hero-section}
  - {skill: starter-figures-band}
  - {skill: starter-feature-cards}
  - {skill: starter-numbered-steps}
  - {skill: starter-pricing-plans}
  - {skill: starter-questions-accordion}
  - {skill: starter-contact-form}
  - {skill: starter-site-footer}
