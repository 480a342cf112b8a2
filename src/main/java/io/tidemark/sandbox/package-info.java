/** PostgreSQL that imitates SQL Server's CDC. It shares no code with the job. */
package io.tidemark.sandbox;
