package io.tidemark.flink;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.flink.util.FlinkUserCodeClassLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a session cluster unload the job. A JDBC driver registers itself with the JVM, which would
 * keep each submitted jar's classes in memory for good.
 */
final class BundledDrivers {
  static final String HOOK = "tidemark-jdbc-drivers";

  private static final Logger LOG = LoggerFactory.getLogger(BundledDrivers.class);

  private BundledDrivers() {}

  /** Leaves drivers alone that came with the process, since other jobs share those. */
  static void deregister() {
    ClassLoader job = BundledDrivers.class.getClassLoader();
    if (!(job instanceof FlinkUserCodeClassLoader)) {
      return;
    }
    // Two passes, because listing the drivers can register more: it loads our copy of any driver
    // that another job has registered.
    for (int pass = 0; pass < 2; pass++) {
      DriverManager.drivers()
          .filter(driver -> driver.getClass().getClassLoader() == job)
          .forEach(BundledDrivers::deregister);
    }
  }

  private static void deregister(Driver driver) {
    try {
      DriverManager.deregisterDriver(driver);
    } catch (SQLException e) {
      LOG.warn("{} stays loaded until the TaskManager restarts.", driver.getClass().getName(), e);
    }
  }
}
