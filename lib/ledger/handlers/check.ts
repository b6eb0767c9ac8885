export { handler } from './probe'
