/**
 * The tests that run on any server; docs/development.md says how to choose one. They are written in
 * T-SQL. Those tagged {@code server} add nothing on the sandbox to the other tests, so only {@code
 * -Pserver} runs them.
 */
package io.tidemark.acceptance;
