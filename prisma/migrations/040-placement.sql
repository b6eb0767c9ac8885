-- CreateTable
CREATE TABLE "PlacementModel" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "model" JSONB NOT NULL,
    "workload" JSONB,
    "editOf" TEXT,
    "podId" TEXT,
    "example" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "ModelCitation" (
    "modelId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    PRIMARY KEY ("modelId", "runId"),
    CONSTRAINT "ModelCitation_modelId_fkey" FOREIGN KEY ("modelId") REFERENCES "PlacementModel" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "ModelCitation_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "ModelJob" (
    "jobId" TEXT NOT NULL PRIMARY KEY,
    "modelId" TEXT NOT NULL,
    CONSTRAINT "ModelJob_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "ModelJob_modelId_fkey" FOREIGN KEY ("modelId") REFERENCES "PlacementModel" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "ModelCitation_runId_idx" ON "ModelCitation"("runId");

-- CreateIndex
CREATE INDEX "ModelJob_modelId_idx" ON "ModelJob"("modelId");
