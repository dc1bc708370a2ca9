import { bothWays } from "../../estimators/link/count-loss.ts";
import { estimateLink, lossAround } from "../../estimators/link/estimate-link.ts";
import type { LinkModel, Setting } from "../../estimators/link/link-model.ts";
import { hasFewDrops, type LossReading } from "../../estimators/link/read-trace.ts";
import type { ProbeTrace } from "../../estimators/link/trace.ts";
import { capacityFromProbe } from "../../estimators/throughput/capacity.ts";
import type { Estimate, LossDetail } from "./estimate.ts";
import { probeNotes } from "./probe-notes.ts";

export function lossDetail(loss: LossReading): LossDetail {
  const { source, direction, count, counts } = loss;
  return {
    source,
    upperBoundOnly: hasFewDrops(loss),
    direction,
    ...count,
    ...bothWays(counts, (each) => ({ ...lossAround({ ...loss, count: each }), ...each })),
  };
}

export function estimateFromProbe(
  model: LinkModel,
  trace: ProbeTrace,
  setting: Setting,
  timingOnly: boolean,
): Estimate {
  const estimate = estimateLink(model, trace, setting, timingOnly);
  const { rttMs, lossPercent, members, reading } = estimate;
  return {
    rttMs,
    lossPercent,
    basis: "probe",
    loss: lossDetail(reading.loss),
    members,
    congestionControl: trace.congestionControl[0],
    mssBytes: trace.mssBytes,
    capacity: capacityFromProbe(trace),
    notes: probeNotes(estimate, trace, setting),
  };
}
