import { expect, test } from 'vitest'
import { asRefusal } from './form-words'

test.each([
  ['holdout: keeping 9 of 3 rows out leaves none to train on.', 'holdout'],
  ['holdout and validation: keeping 9 of 3 rows out leaves none to train on.', 'holdout'],
  ['earlyStopping: it needs validation rows; set validation too.', 'earlyStopping'],
  ['The target of row 1 is 5; logloss needs a number from 0 to 1.', 'target'],
  ['Every training row has a weight of 0.', 'weight'],
  ['a.csv, line 9: column "net weight" has "big". Correct the cell, or name the column in --text or --ignore.', 'text'],
  ['target.csv has no rows.', undefined],
  ['constructor: out of memory', undefined],
])('%s belongs to the field %s', (message, field) => {
  expect(asRefusal(message).faults?.[0].path[0]).toBe(field)
})
