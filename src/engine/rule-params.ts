import { integerParam, numberParam, type ValuesOf } from './params.ts';

/** Rises whenever one seed and one set of parameters would give other events, so that old logs keep their names. */
export const RULES_VERSION = 1;

export const RULE_PARAMS = {
  heartbeat_seconds: integerParam(60, [1, 86_400], 'Time between the heartbeats of a LOCAL or ACTIVE vacant'),
  dormant_heartbeat_seconds: integerParam(86_400, [60, 2_592_000], 'Time between heartbeats while HIBERNATING'),
  custody_heartbeat_seconds: integerParam(600, [60, 2_592_000], 'Time between the custody heartbeats of a SUNK vacant'),
  custody_missed_limit: integerParam(3, [1, 1000], 'Missed custody heartbeats that make custody uncertain'),
  stale_after_days: numberParam(30, [0.001, 36_500], 'Hibernation after which a vacant is STALE'),
  archive_after_days: numberParam(180, [0.001, 36_500], 'Time SUNK after which a vacant is ARCHIVED'),
  revival_heartbeats: integerParam(5, [1, 1000], 'Heartbeats that revive a STALE vacant'),
  revival_window_hours: numberParam(24, [0.01, 8760], 'Time within which those heartbeats must fall'),
  revival_drift_limit: numberParam(3.5, [0, 1000], 'Style drift at which a STALE vacant is not revived'),
  spawns_per_hour: integerParam(10, [0, 10_000], 'Most children that one parent may spawn in an hour'),
  graduations_per_day: integerParam(3, [0, 10_000], 'Most children that one parent may graduate in a day'),
  graduation_signal_limit: numberParam(0.6, [0, 1], 'Timing and style signals against the parent must stay under this'),
  peer_reviews_per_day: integerParam(3, [0, 10_000], 'Most peer reviews of one vacant by another in a day'),
};

export type RuleParams = ValuesOf<typeof RULE_PARAMS>;
