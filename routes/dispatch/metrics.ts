// What /metrics shows.

import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Supervisor } from '../../engine/workspaces/supervisor.ts';

export class Metrics {
  readonly registry = new Registry();
  private readonly calls = new Counter({
    name: 'stillframe_calls_total',
    help: 'Calls, by tool, door and outcome.',
    labelNames: ['tool', 'door', 'outcome'],
    registers: [this.registry],
  });
  private readonly seconds = new Histogram({
    name: 'stillframe_call_seconds',
    help: 'How long calls take, by tool.',
    labelNames: ['tool'],
    buckets: [0.001, 0.01, 0.1, 1, 10, 60],
    registers: [this.registry],
  });

  constructor(supervisor: Supervisor) {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
    new Gauge({
      name: 'stillframe_estate_restarts',
      help: "How often the live estate's process has been started again.",
      registers: [this.registry],
      collect(): void {
        this.set(supervisor.status().restarts);
      },
    });
  }

  observe(tool: string, door: string, outcome: string, milliseconds: number): void {
    this.calls.inc({ tool, door, outcome });
    this.seconds.observe({ tool }, milliseconds / 1000);
  }
}
