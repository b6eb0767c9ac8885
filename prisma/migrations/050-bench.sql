-- CreateTable
CREATE TABLE "Bench" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "verdict" TEXT,
    "result" JSONB,
    "noiseFloor" REAL,
    "podId" TEXT,
    "example" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "BenchProfile" (
    "benchId" TEXT NOT NULL,
    "arm" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    PRIMARY KEY ("benchId", "arm"),
    CONSTRAINT "BenchProfile_benchId_fkey" FOREIGN KEY ("benchId") REFERENCES "Bench" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "BenchProfile_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Bench_createdAt_idx" ON "Bench"("createdAt");

-- CreateIndex
CREATE INDEX "Bench_podId_idx" ON "Bench"("podId");

-- CreateIndex
CREATE INDEX "BenchProfile_runId_idx" ON "BenchProfile"("runId");
