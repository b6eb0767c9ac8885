-- CreateTable
CREATE TABLE "PodTarget" (
    "name" TEXT NOT NULL PRIMARY KEY,
    "config" JSONB NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Launch" (
    "jobId" TEXT NOT NULL PRIMARY KEY,
    "config" JSONB NOT NULL,
    "shipment" JSONB,
    "allocation" JSONB,
    CONSTRAINT "Launch_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
