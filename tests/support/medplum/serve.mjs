// Serves Medplum's in-memory FHIR engine on loopback while the command in the arguments runs.
// Each body must first pass Medplum's validator for the R4 definitions.
import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import * as core from "@medplum/core";
import { readJson } from "@medplum/definitions";
import { FhirRouter, MemoryRepository } from "@medplum/fhir-router";

core.indexStructureDefinitionBundle(readJson("fhir/r4/profiles-types.json"));
core.indexStructureDefinitionBundle(readJson("fhir/r4/profiles-resources.json"));
core.indexSearchParameterBundle(readJson("fhir/r4/search-parameters.json"));

const router = new FhirRouter();
const repository = new MemoryRepository();

async function answer(request) {
  const content = await text(request);
  const body = content ? JSON.parse(content) : undefined;
  if (body) {
    for (const resource of [body, ...(body.entry ?? []).map((entry) => entry.resource)]) {
      core.validateResource(resource);
    }
  }
  const { method, url, headers } = request;
  const call = { method, url, headers, body, pathname: "", params: {}, query: {} };
  return router.handleRequest({ ...call, config: { transactions: true } }, repository);
}

const server = createServer(async (request, response) => {
  const [outcome, resource] = await answer(request).catch((error) => {
    console.error(core.normalizeErrorString(error));
    return [core.normalizeOperationOutcome(error)];
  });
  response.writeHead(core.getStatus(outcome), { "Content-Type": "application/fhir+json" });
  response.end(JSON.stringify(resource ?? outcome));
});

server.listen(0, "127.0.0.1", () => {
  const [command, ...args] = process.argv.slice(2);
  const url = `http://127.0.0.1:${server.address().port}`;
  // The in-memory repository has no rollback, which the conformance run has to notice.
  const env = {
    ...process.env,
    FRONTDESK_TEST_FHIR_URL: url,
    FRONTDESK_TEST_FHIR_FAILS: "transactions",
  };
  spawn(command, args, { env, stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
});
