export { writeIndexes as setup } from './indexes'
