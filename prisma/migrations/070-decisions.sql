-- CreateTable
CREATE TABLE "Campaign" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "baselineMs" REAL NOT NULL,
    "baselineRun" TEXT,
    "rounds" INTEGER NOT NULL,
    "author" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    "example" BOOLEAN NOT NULL DEFAULT false
);

-- CreateTable
CREATE TABLE "CampaignVersion" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "campaignId" TEXT NOT NULL,
    "changes" JSONB NOT NULL,
    "author" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    CONSTRAINT "CampaignVersion_campaignId_fkey" FOREIGN KEY ("campaignId") REFERENCES "Campaign" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Lever" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "id" TEXT NOT NULL,
    "campaignId" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "notes" TEXT NOT NULL,
    "pricing" JSONB NOT NULL,
    "criterion" JSONB NOT NULL,
    "replaces" TEXT,
    "author" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    CONSTRAINT "Lever_campaignId_fkey" FOREIGN KEY ("campaignId") REFERENCES "Campaign" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "LeverEvent" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "leverId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "benchId" TEXT,
    "ruling" JSONB,
    "author" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    CONSTRAINT "LeverEvent_leverId_fkey" FOREIGN KEY ("leverId") REFERENCES "Lever" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "LeverEvent_benchId_fkey" FOREIGN KEY ("benchId") REFERENCES "Bench" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Decision" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "id" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "author" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    "example" BOOLEAN NOT NULL DEFAULT false,
    "title" TEXT NOT NULL,
    "status" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "DecisionVersion" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "decisionId" TEXT NOT NULL,
    "basedOn" TEXT,
    "changes" JSONB NOT NULL,
    "links" JSONB NOT NULL,
    "reason" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "at" TEXT NOT NULL,
    CONSTRAINT "DecisionVersion_decisionId_fkey" FOREIGN KEY ("decisionId") REFERENCES "Decision" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Evidence" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "summary" JSONB,
    "runId" TEXT,
    "modelId" TEXT,
    "benchId" TEXT,
    CONSTRAINT "Evidence_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Evidence_modelId_fkey" FOREIGN KEY ("modelId") REFERENCES "PlacementModel" ("id") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Evidence_benchId_fkey" FOREIGN KEY ("benchId") REFERENCES "Bench" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Citation" (
    "owner" TEXT NOT NULL,
    "target" TEXT NOT NULL,

    PRIMARY KEY ("owner", "target")
);

-- CreateIndex
CREATE INDEX "Campaign_at_idx" ON "Campaign"("at");

-- CreateIndex
CREATE INDEX "CampaignVersion_campaignId_idx" ON "CampaignVersion"("campaignId");

-- CreateIndex
CREATE UNIQUE INDEX "Lever_id_key" ON "Lever"("id");

-- CreateIndex
CREATE INDEX "Lever_campaignId_idx" ON "Lever"("campaignId");

-- CreateIndex
CREATE INDEX "Lever_replaces_idx" ON "Lever"("replaces");

-- CreateIndex
CREATE INDEX "LeverEvent_leverId_idx" ON "LeverEvent"("leverId");

-- CreateIndex
CREATE INDEX "LeverEvent_benchId_idx" ON "LeverEvent"("benchId");

-- CreateIndex
CREATE UNIQUE INDEX "Decision_id_key" ON "Decision"("id");

-- CreateIndex
CREATE INDEX "Decision_example_number_at_idx" ON "Decision"("example", "number", "at");

-- CreateIndex
CREATE INDEX "Decision_status_idx" ON "Decision"("status");

-- CreateIndex
CREATE INDEX "DecisionVersion_decisionId_idx" ON "DecisionVersion"("decisionId");

-- CreateIndex
CREATE INDEX "Evidence_runId_idx" ON "Evidence"("runId");

-- CreateIndex
CREATE INDEX "Evidence_modelId_idx" ON "Evidence"("modelId");

-- CreateIndex
CREATE INDEX "Evidence_benchId_idx" ON "Evidence"("benchId");

-- CreateIndex
CREATE INDEX "Citation_target_idx" ON "Citation"("target");

-- Full-text search. A row's rowid is the seq of its decision or lever.
CREATE VIRTUAL TABLE "DecisionText" USING fts5(title, body, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE "LeverText" USING fts5(title, body, tokenize = 'porter unicode61 remove_diacritics 2');

CREATE TRIGGER "Lever_indexed" AFTER INSERT ON "Lever"
BEGIN INSERT INTO "LeverText" (rowid, title, body)
  VALUES (new.seq, new.title, new.notes || ' ' || coalesce(new.pricing ->> 'lap', '')); END;
CREATE TRIGGER "Lever_unindexed" AFTER DELETE ON "Lever"
BEGIN DELETE FROM "LeverText" WHERE rowid = old.seq; END;
CREATE TRIGGER "Decision_unindexed" AFTER DELETE ON "Decision"
BEGIN DELETE FROM "DecisionText" WHERE rowid = old.seq; END;

-- A bench counts only if it started after the price and the criterion were frozen.
CREATE TRIGGER "LeverEvent_registered_first" BEFORE INSERT ON "LeverEvent"
WHEN new.kind = 'attempt' AND NOT EXISTS (
  SELECT 1 FROM "LeverEvent" AS registration, "Bench" AS bench
  WHERE registration.leverId = new.leverId AND registration.kind = 'registration'
    AND bench.id = new.benchId AND julianday(bench.createdAt) >= julianday(registration.at))
BEGIN SELECT RAISE(ABORT, 'A lever is registered before it is benched.'); END;

-- Nothing is edited in place.
CREATE TRIGGER "Campaign_frozen" BEFORE UPDATE OF id, baselineMs, baselineRun, rounds, author, at ON "Campaign"
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "CampaignVersion_frozen" BEFORE UPDATE ON "CampaignVersion"
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Lever_frozen" BEFORE UPDATE ON "Lever"
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "LeverEvent_frozen" BEFORE UPDATE ON "LeverEvent"
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Decision_frozen" BEFORE UPDATE OF seq, id, number, author, at ON "Decision"
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "DecisionVersion_frozen" BEFORE UPDATE ON "DecisionVersion"
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Evidence_frozen" BEFORE UPDATE OF id, summary ON "Evidence"
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Citation_frozen" BEFORE UPDATE ON "Citation"
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Campaign_no_example" BEFORE UPDATE OF example ON "Campaign" WHEN new.example AND NOT old.example
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Decision_no_example" BEFORE UPDATE OF example ON "Decision" WHEN new.example AND NOT old.example
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;

-- Only an example is deleted, and what belongs to it goes after it.
CREATE TRIGGER "Campaign_kept" BEFORE DELETE ON "Campaign"
WHEN NOT old.example
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "CampaignVersion_kept" BEFORE DELETE ON "CampaignVersion"
WHEN EXISTS (SELECT 1 FROM "Campaign" WHERE id = old.campaignId)
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Lever_kept" BEFORE DELETE ON "Lever"
WHEN EXISTS (SELECT 1 FROM "Campaign" WHERE id = old.campaignId)
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "LeverEvent_kept" BEFORE DELETE ON "LeverEvent"
WHEN EXISTS (SELECT 1 FROM "Lever" WHERE id = old.leverId)
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Decision_kept" BEFORE DELETE ON "Decision"
WHEN NOT old.example
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "DecisionVersion_kept" BEFORE DELETE ON "DecisionVersion"
WHEN EXISTS (SELECT 1 FROM "Decision" WHERE id = old.decisionId)
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Citation_kept" BEFORE DELETE ON "Citation"
WHEN EXISTS (SELECT 1 FROM "Campaign" WHERE id = old.owner) OR EXISTS (SELECT 1 FROM "Decision" WHERE id = old.owner)
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
CREATE TRIGGER "Evidence_kept" BEFORE DELETE ON "Evidence"
WHEN EXISTS (SELECT 1 FROM "Citation" WHERE target = old.id)
BEGIN SELECT RAISE(ABORT, 'The ledger only grows.'); END;
