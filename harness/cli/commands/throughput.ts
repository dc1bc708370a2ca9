import type { Command } from "commander";
import { declareEvaluate, declareExplain } from "../throughput/analyse.ts";
import { declareMeasure, declareSimulate } from "../throughput/collect.ts";
import { declareFit, declarePredict } from "../throughput/model.ts";

export function declare(program: Command): void {
  const throughput = program.command("throughput").description("predict TCP throughput, and make and test its models");
  for (const add of [declareSimulate, declareMeasure, declareEvaluate, declareExplain, declareFit, declarePredict]) {
    add(throughput);
  }
}
