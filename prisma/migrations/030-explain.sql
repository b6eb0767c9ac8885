-- CreateTable
CREATE TABLE "CachedExplanation" (
    "runId" TEXT NOT NULL,
    "skipRounds" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "lastChunk" INTEGER NOT NULL,
    "json" TEXT NOT NULL,

    PRIMARY KEY ("runId", "skipRounds"),
    CONSTRAINT "CachedExplanation_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
