# Brief: a dimensioned A3 drawing of a flanged hub, in end view and section, with a parts list.
steps:
  - {skill: starter-flange-bolt-circle, parameters: {diameter: 140, bore: 50, pitch_diameter: 112, hole_diameter: 13}}
  - {skill: starter-turned-section, parameters: {at: [160, 0], steps: [[16, 140], [34, 84], [20, 70]], bore: 50, label: SECTION}}
  - {skill: starter-parts-list, parameters: {at: [-70, 112], text_height: 2.5}}
  - {skill: starter-title-block-sheet, parameters: {title: FLANGED HUB, number: H-204, fields: {MATERIAL: C45 STEEL, REVISION: B, UNITS: mm}}}
