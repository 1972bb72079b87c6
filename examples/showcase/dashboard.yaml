# Brief: a one-page dashboard of a bakery's half year against its plan. The figures are made up.
steps:
  - {skill: starter-typed-table, parameters: {sheet_name: Months, title: Sales by month, rows: sales.csv}}
  - {skill: starter-flag-variances, parameters: {target: Months, actual: Revenue, against: Plan}}
  - {skill: starter-dashboard-grid, parameters: {title: "Half year: ahead of plan", subtitle: "January to June, in dollars"}}
  - skill: starter-figure-cards
    parameters:
      target: Months
      cards: [[Revenue, Revenue, sum], [Orders, Orders, sum], [June's margin, Margin, last], [Best month, Revenue, top]]
  - {skill: starter-trend-chart, parameters: {target: Months, title: Revenue passed the plan in March, values: [Revenue, Plan]}}
  - {skill: starter-column-chart, parameters: {target: Months, title: Orders grew by half, values: [Orders]}}
  - {skill: starter-column-chart, parameters: {target: Months, title: Margin dipped in May, values: [Margin], direction: bars}}
  - {skill: starter-scatter-chart, parameters: {target: Months, title: Busy months earn more on each sale, x: Orders, y: Margin}}
  - {skill: starter-print-setup}
