-- CreateTable
CREATE TABLE "TaskGraph" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "description" TEXT,
    "contentHash" TEXT NOT NULL,
    "runId" TEXT,
    "modelId" TEXT,
    "tasks" INTEGER NOT NULL,
    "queues" INTEGER NOT NULL,
    "slots" INTEGER NOT NULL,
    "graph" BLOB NOT NULL,
    "example" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "PlanJob" (
    "jobId" TEXT NOT NULL PRIMARY KEY,
    "graphId" TEXT NOT NULL,
    CONSTRAINT "PlanJob_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "PlanJob_graphId_fkey" FOREIGN KEY ("graphId") REFERENCES "TaskGraph" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE UNIQUE INDEX "TaskGraph_contentHash_key" ON "TaskGraph"("contentHash");

-- CreateIndex
CREATE INDEX "PlanJob_graphId_idx" ON "PlanJob"("graphId");
