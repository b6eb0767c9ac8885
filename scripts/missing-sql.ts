// Prints the SQL that the migrations lack to agree with the Prisma schema: the text of the next migration.
import { missingSql } from './schema-diff'

process.stdout.write(await missingSql())
