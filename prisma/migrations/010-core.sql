-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'done',
    "error" TEXT,
    "contentHash" TEXT,
    "example" BOOLEAN NOT NULL DEFAULT false,
    "wallMs" REAL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" DATETIME,
    "podId" TEXT,
    "jobId" TEXT,
    "jobPart" INTEGER,
    CONSTRAINT "Run_podId_fkey" FOREIGN KEY ("podId") REFERENCES "Pod" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
    CONSTRAINT "Run_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Pod" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "hostname" TEXT,
    "bootId" TEXT,
    "cpu" TEXT,
    "cores" INTEGER,
    "memoryBytes" REAL,
    "gpu" TEXT,
    "gpuUuid" TEXT,
    "driver" TEXT,
    "cudaVersion" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "spec" JSONB NOT NULL,
    "target" TEXT,
    "status" TEXT NOT NULL DEFAULT 'queued',
    "error" TEXT,
    "badInput" BOOLEAN NOT NULL DEFAULT false,
    "activity" TEXT,
    "stepsDone" INTEGER,
    "stepsTotal" INTEGER,
    "lastEvent" INTEGER NOT NULL DEFAULT 0,
    "cancelRequested" BOOLEAN NOT NULL DEFAULT false,
    "supervisor" TEXT,
    "example" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "startedAt" DATETIME,
    "endedAt" DATETIME,
    "podId" TEXT,
    CONSTRAINT "Job_podId_fkey" FOREIGN KEY ("podId") REFERENCES "Pod" ("id") ON DELETE SET NULL ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "JobEvent" (
    "jobId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "event" JSONB NOT NULL,

    PRIMARY KEY ("jobId", "seq"),
    CONSTRAINT "JobEvent_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Change" (
    "topic" TEXT NOT NULL PRIMARY KEY,
    "seq" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "Upload" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "bytes" REAL NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Fit" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "data" JSONB NOT NULL,
    "settings" JSONB NOT NULL,
    "placement" JSONB,
    "notes" JSONB NOT NULL,
    "report" JSONB,
    CONSTRAINT "Fit_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Round" (
    "runId" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "ms" REAL NOT NULL,
    "loss" REAL,
    "validationLoss" REAL,

    PRIMARY KEY ("runId", "round"),
    CONSTRAINT "Round_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "FitModel" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "json" BLOB NOT NULL,
    CONSTRAINT "FitModel_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE INDEX "Run_contentHash_idx" ON "Run"("contentHash");

-- CreateIndex
CREATE INDEX "Run_createdAt_idx" ON "Run"("createdAt");

-- CreateIndex
CREATE INDEX "Run_podId_idx" ON "Run"("podId");

-- CreateIndex
CREATE UNIQUE INDEX "Run_jobId_jobPart_key" ON "Run"("jobId", "jobPart");

-- CreateIndex
CREATE INDEX "Job_status_idx" ON "Job"("status");

-- CreateIndex
CREATE INDEX "Change_seq_idx" ON "Change"("seq");

-- CreateIndex
CREATE UNIQUE INDEX "Upload_hash_name_key" ON "Upload"("hash", "name");
