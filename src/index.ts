// The rules
export type { Command, Intent, Readings } from './engine/commands.ts';
export { type Decision, decide } from './engine/decide.ts';
export { digestOf, makeProfile } from './engine/digest.ts';
export type * from './engine/events.ts';
export { evolve } from './engine/evolve.ts';
// Logs
export { signEvent, verifyEvent } from './engine/format/event-signature.ts';
export {
  type ConsistencyProof,
  checkConsistencyProof,
  checkInclusionProof,
  type InclusionProof,
} from './engine/format/log-proof.ts';
export type { Settings } from './engine/params.ts';
export { reduce } from './engine/reduce.ts';
export { isRefusal, REFUSALS, type Refusal, RefusedError } from './engine/refusal.ts';
export { canReview, type Status, statusAt } from './engine/rules/lifecycle.ts';
export { initialState, type State, type Vacant } from './engine/state.ts';
// Runs
export { type Replayed, replayLog } from './lab/replay-log.ts';
export { type DemoOptions, runDemo } from './lab/run-demo.ts';
export { VacantError } from './log/vacant-error.ts';
// Projections
export { type LineageNode, lineageOf } from './projections/lineage.ts';
export { logMetrics } from './projections/metrics.ts';
export { type Explanation, explain } from './projections/reputation/explain.ts';
export { type ReputationReport, reputationReports } from './projections/reputation/report.ts';
export { type RouteRequest, route } from './projections/routing/route.ts';
export { STYLE_FEATURES, styleOf } from './projections/style/features.ts';
export { World } from './projections/world.ts';
export { SCENARIOS } from './scenarios/built-in.ts';
export { type Plan, type PlanOptions, planRun } from './scenarios/plan.ts';
export type { RunResult } from './scenarios/result.ts';
export { measure } from './scenarios/run.ts';
export { followLog, readLog } from './store/follow-log.ts';
export { fastestCrypto } from './store/native-crypto.ts';
export { proveConsistency, proveInclusion } from './store/prove-log.ts';
export type { LogReport } from './store/verify-log.ts';
export { verifyWithRules as verifyLog } from './store/verify-with-rules.ts';

// Experiments

export { type AttackOptions, type AttackResult, attack } from './lab/attack/attack.ts';
export { type CompareOptions, compare } from './lab/attack/compare.ts';
export type { CompareResult } from './lab/attack/compare-result.ts';
export type { RunRow, SweepResult } from './lab/sweep/result.ts';
export type { Estimate } from './lab/sweep/statistics.ts';
export { type Sweep, type SweepOptions, sweep } from './lab/sweep/sweep.ts';

// For scenarios and mechanisms of your own

export { average, clip01, exp, ln, share } from './engine/maths.ts';
export { choiceParam, integerParam, numberParam } from './engine/params.ts';
export type { Random, Streams } from './engine/simulator/random.ts';
export type { Call, Reply, Script } from './engine/simulator/script.ts';
export { type Basis, discountFor, type Mechanism, type Weighing } from './projections/mechanisms/mechanism.ts';
export { sourceWeights } from './projections/reputation/evidence.ts';
export { rankCorrelation } from './scenarios/kit/rank-correlation.ts';
export { impression, observeStyle, reportAdoption, review } from './scenarios/kit/reports.ts';
export { born, numberedLabels, ranking } from './scenarios/kit/scores.ts';
export { defineMechanism } from './scenarios/own-mechanism.ts';
export {
  defineScenario,
  type Founder,
  type Meter,
  type Metrics,
  type Scenario,
  type Threat,
} from './scenarios/scenario.ts';

// The live network

export { Caller, type CallOptions, type CallResult, openCaller } from './net/actions/caller.ts';
export { graduate, type SpawnSpec, spawn } from './net/actions/family.ts';
export { changeState, createVacant, heartbeat, publish, type VacantSpec } from './net/actions/lifecycle.ts';
export { families, search, standings } from './net/actions/reports.ts';
export { attest, type ReviewSpec, review as reviewCall } from './net/actions/review.ts';
export { readWorld, type Site } from './net/actions/site.ts';
export { readStatus, type VacantStatus } from './net/actions/status.ts';
export type { Job, Substrate, Work } from './net/calls/substrate.ts';
export { openRegistry, type Registry } from './net/registry/open-registry.ts';
export { type ServedVacant, type ServeOptions, serveVacant } from './net/serve-vacant.ts';
export { openSubstrate } from './net/substrates/open-substrate.ts';
export { homePath } from './store/home.ts';

// The gate

export { type Delegated, type DelegateOptions, delegate } from './gate/delegate/delegate.ts';
export { type ReceiptCheck, verifyReceipt } from './gate/receipt/receipt.ts';
export type { Predicate as ReceiptPredicate, Statement as ReceiptStatement } from './gate/receipt/statement.ts';
