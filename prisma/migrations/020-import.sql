-- CreateTable
CREATE TABLE "Import" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "fileHash" TEXT NOT NULL,
    "spanCount" INTEGER NOT NULL,
    "summary" JSONB NOT NULL,
    CONSTRAINT "Import_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "SpanChunk" (
    "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "runId" TEXT NOT NULL,
    "json" TEXT NOT NULL,
    CONSTRAINT "SpanChunk_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Import_fileHash_idx" ON "Import"("fileHash");

-- CreateIndex
CREATE INDEX "SpanChunk_runId_id_idx" ON "SpanChunk"("runId", "id");
