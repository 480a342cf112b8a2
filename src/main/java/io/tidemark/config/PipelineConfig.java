package io.tidemark.config;

import io.tidemark.model.TableName;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** A pipeline file, checked as far as it can be without a database. It travels in the job graph. */
public record PipelineConfig(
    String name,
    Endpoint source,
    Endpoint warehouse,
    TableName auditTable,
    TableName hwmTable,
    List<FactConfig> facts,
    List<TableName> archivedTables,
    UpkeepConfig upkeep,
    Tuning tuning)
    implements Serializable {

  public Optional<FactConfig> fact(TableName table) {
    return facts.stream().filter(fact -> fact.table().matches(table)).findFirst();
  }
}
