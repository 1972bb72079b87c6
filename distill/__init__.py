"""From a source to skills: connectors, evidence, distillers and gates."""
