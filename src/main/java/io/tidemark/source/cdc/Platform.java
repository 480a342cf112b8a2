package io.tidemark.source.cdc;

import java.util.Locale;

/** Where a source runs, which decides how CDC is turned on and watched. */
public enum Platform {
  /** Also Azure SQL Managed Instance. */
  SQL_SERVER,
  RDS,
  CLOUD_SQL,
  /** Azure SQL Database, which has neither Agent nor msdb. */
  AZURE_SQL,
  SANDBOX;

  /**
   * Whether {@code enable} creates the marker table unless it is told not to. Without it the login
   * needs a server-wide right, with which it can read the queries of every database.
   */
  public boolean hasMarkerByDefault() {
    return this != SANDBOX;
  }

  /** As it is typed on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
