format: jb-book
root: book/index
parts:
  - caption: Before you begin
    chapters:
      - file: book/front/notation
  - caption: I. Least squares
    numbered: 2
    chapters:
      - file: book/least-squares/01-five-houses
      - file: book/least-squares/02-many-features
      - file: book/least-squares/03-normal-equations
      - file: book/least-squares/04-projection
      - file: book/least-squares/05-computing
  - caption: II. Gradient descent
    numbered: 2
    chapters:
      - file: book/descent/06-walking-downhill
      - file: book/descent/07-convergence
      - file: book/descent/08-stochastic
  - caption: III. Can the fit be trusted?
    numbered: 2
    chapters:
      - file: book/trust/09-uncertainty
      - file: book/trust/10-assumptions
  - caption: IV. Regularisation
    numbered: 2
    chapters:
      - file: book/regularisation/11-overfitting
      - file: book/regularisation/12-ridge
      - file: book/regularisation/13-lasso
      - file: book/regularisation/14-elastic-net
  - caption: V. Practice
    numbered: 2
    chapters:
      - file: book/practice/15-house-price
      - file: book/practice/16-your-data
  - caption: Back matter
    chapters:
      - file: book/back/final-quiz
      - file: book/back/mistakes
      - file: book/back/results
      - file: book/back/refresher
      - file: book/back/teaching
      - file: book/back/credits
  - caption: The package
    chapters:
      - file: book/back/reference
      - file: book/back/analyze
      - file: book/back/reading-tables
      - file: book/back/authoring
      - file: book/back/benchmarks
