package io.tidemark.source.read;

import io.tidemark.config.Tuning;
import io.tidemark.ir.ClosedKeys;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.Key;
import io.tidemark.model.Lsn;
import io.tidemark.model.Row;
import io.tidemark.model.StagedRows;
import io.tidemark.model.TableName;
import io.tidemark.model.TidemarkException;
import io.tidemark.protocol.ArchivePart;
import io.tidemark.protocol.Archiving;
import io.tidemark.protocol.Counts;
import io.tidemark.protocol.FollowedTable;
import io.tidemark.protocol.InstanceRange;
import io.tidemark.protocol.LowMarks;
import io.tidemark.protocol.OpenIncrement;
import io.tidemark.protocol.Source;
import io.tidemark.source.cdc.CaptureInstance;
import io.tidemark.source.cdc.CaptureWait;
import io.tidemark.source.cdc.ChangeTable;
import io.tidemark.source.cdc.DatabaseSnapshot;
import io.tidemark.source.cdc.JdbcSourceLog;
import io.tidemark.source.cdc.Progress;
import io.tidemark.source.cdc.SourceTable;
import io.tidemark.source.cdc.SourceTotals;
import io.tidemark.source.cdc.SourceTotals.Scan;
import io.tidemark.source.cdc.TableRead;
import io.tidemark.source.cdc.changes.ChangeQuery;
import io.tidemark.source.plan.Plan;
import io.tidemark.source.plan.PlannedInput;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.state.StagingTable;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The protocol's source, over one JDBC connection. All those of a run share one {@link
 * SchemaWatch}.
 */
public final class JdbcSource extends JdbcSourceLog implements Source {
  private final Supplier<Database> connections;
  private final SchemaWatch schema;
  private final Tuning tuning;
  private final CaptureWait wait;

  /** None of the {@code connections} may retry. */
  public JdbcSource(
      Supplier<Database> connections, SchemaWatch schema, Tuning tuning, Progress progress) {
    super(connections.get());
    this.connections = connections;
    this.schema = schema;
    this.tuning = tuning;
    this.wait = new CaptureWait(database, progress);
  }

  @Override
  public <T> T session(Supplier<T> work) {
    return database.call(sql -> work.get());
  }

  @Override
  public Set<Integer> facts() {
    return schema.plan().facts();
  }

  @Override
  public List<FollowedTable> tablesOf(Set<Integer> facts) {
    return schema.plan().of(facts).followed();
  }

  @Override
  public Set<Integer> sharingWith(Set<Integer> facts) {
    return schema.plan().sharingWith(facts);
  }

  @Override
  public List<FollowedTable> archivedTables() {
    return schema.plan().archive().followed();
  }

  @Override
  public long bindingVersion() {
    return schema.bindingVersion();
  }

  @Override
  public void rebind() {
    database.run(schema::rebind);
  }

  @Override
  public void checkCatalog(LowMarks marks) {
    database.run(sql -> schema.check(sql, marks));
  }

  @Override
  public void checkCatalogHistory(LowMarks marks, Set<Integer> facts, Lsn mark) {
    database.run(sql -> schema.checkHistory(sql, marks, facts, mark));
  }

  @Override
  public Counts readChanges(
      Selection selection, Lsn from, Lsn to, boolean summed, Duration timeout, OpenIncrement into) {
    Plan plan = schema.plan();
    return database.call(
        connected -> {
          Sql sql = connected.withTimeout(timeout);
          Counts counts = Counts.NONE;
          List<PlannedInput> inputs = plan.of(selection.facts()).distinctInputs();
          Stream<TableName> ofFacts =
              inputs.stream()
                  .map(input -> input.table().instanceAmong(selection.through()).changeTable());
          Stream<TableName> ofArchive =
              selection.archived().stream().flatMap(part -> changeTables(plan, part));
          Set<TableName> changed =
              ChangeTable.changed(sql, Stream.concat(ofFacts, ofArchive).toList(), from, to);
          Map<CaptureInstance, List<TableRead.Receiver>> byInstance = new LinkedHashMap<>();
          List<OpenIncrement.Packer> packers = new ArrayList<>();
          for (PlannedInput input : inputs) {
            CaptureInstance through = input.table().instanceAmong(selection.through());
            if (changed.contains(through.changeTable())) {
              OpenIncrement.Packer packer = into.packer(input.staging(), inputs.size());
              packers.add(packer);
              byInstance
                  .computeIfAbsent(through, any -> new ArrayList<>())
                  .add(new TableRead.Receiver(input.query(), packer));
            }
          }
          for (Map.Entry<CaptureInstance, List<TableRead.Receiver>> each : byInstance.entrySet()) {
            for (TableRead read : TableRead.of(sql.dialect(), each.getValue())) {
              counts = counts.plus(read.readChanges(sql, each.getKey(), from, to, summed));
            }
          }
          packers.forEach(OpenIncrement.Packer::flush);
          for (ArchivePart part : selection.archived()) {
            if (changeTables(plan, part).noneMatch(changed::contains)) {
              continue;
            }
            OpenIncrement.Packer packer = into.packer(plan.archive().staging());
            ChangeQuery query =
                plan.archive()
                    .changes(
                        part.table().name(), InstanceRange.within(part.ranges(), from.next(), to));
            long rows = ArchiveRows.read(sql, query, this, selection.mark(), packer);
            counts = counts.plus(new Counts(rows, rows));
            packer.flush();
          }
          return counts;
        });
  }

  @Override
  public void readPurges(
      Selection selection, Lsn from, Lsn to, Duration timeout, OpenIncrement into) {
    List<PlannedInput> inputs = schema.plan().of(selection.facts()).distinctInputs();
    Function<PlannedInput, CaptureInstance> instance =
        input -> input.table().instanceAmong(selection.through());
    database.run(
        connected -> {
          Sql sql = connected.withTimeout(timeout);
          Set<TableName> changed =
              ChangeTable.changed(
                  sql,
                  inputs.stream().map(instance).map(CaptureInstance::changeTable).toList(),
                  from,
                  to);
          for (PlannedInput input : inputs) {
            CaptureInstance through = instance.apply(input);
            if (!changed.contains(through.changeTable())) {
              continue;
            }
            List<CaptureInstance> others =
                Purges.othersOfUnion(
                        schema.stored(input.fact()).definition(),
                        input,
                        inputs,
                        selection.through())
                    .stream()
                    .filter(other -> changed.contains(other.changeTable()))
                    .toList();
            OpenIncrement.Packer packer = into.packer(StagedRows.purgesOf(input.staging()));
            TableRead.of(sql.dialect(), input.query(), packer)
                .readPurges(sql, through, others, from, to);
            packer.flush();
          }
        });
  }

  @Override
  public void reportLateChanges(Set<Integer> facts, Lsn to, OpenIncrement into) {
    for (int id : facts) {
      StoredFact fact = schema.stored(id);
      ClosedKeys closed = fact.closedKeys().orElse(null);
      if (closed == null || fact.waiting().isEmpty()) {
        continue;
      }
      LateChanges late =
          new LateChanges(schema.plan().of(List.of(id)), fact.definition(), null, closed);
      if (database.call(
          sql ->
              late.mayExist(
                  sql.withTimeout(tuning.scanTimeout()), this, fact.standing().position(), to))) {
        StagingTable staging = fact.stagingTables().get(0);
        OpenIncrement.Packer packer = into.packer(StagedRows.purgesOf(staging.id()));
        packer.accept(
            new Row(
                Key.of(Collections.nCopies(staging.keys().size(), null)),
                Collections.nCopies(staging.measures().size(), BigDecimal.ONE)
                    .toArray(BigDecimal[]::new)));
        packer.flush();
      }
    }
  }

  private static Stream<TableName> changeTables(Plan plan, ArchivePart part) {
    SourceTable table = plan.archive().table(part.table().name());
    return part.ranges().stream()
        .map(range -> table.instanceAmong(List.of(range.instance())).changeTable());
  }

  @Override
  public Lsn snapshotPosition(String snapshot) {
    return database.call(sql -> DatabaseSnapshot.find(sql, snapshot)).lsn();
  }

  @Override
  public TidemarkException snapshotTooOld(String snapshot) {
    return database.call(sql -> DatabaseSnapshot.find(sql, snapshot).tooOld(sql));
  }

  @Override
  public void readTotals(
      Selection selection, Lsn position, @Nullable String snapshot, OpenIncrement into) {
    List<OpenIncrement.Packer> packers = new ArrayList<>();
    List<Scan> scans = new ArrayList<>();
    List<PlannedInput> inputs = schema.plan().of(selection.facts()).distinctInputs();
    for (PlannedInput input : inputs) {
      OpenIncrement.Packer packer = into.packer(input.staging(), inputs.size());
      packers.add(packer);
      scans.add(new Scan(input.query(), input.table().instanceAmong(selection.through()), packer));
    }
    try (Database scanning = connections.get()) {
      SourceTotals totals = new SourceTotals(scanning, wait, tuning);
      if (snapshot == null) {
        totals.at(position, scans);
      } else {
        totals.in(new DatabaseSnapshot(snapshot, position), scans);
      }
    }
    packers.forEach(OpenIncrement.Packer::flush);
  }

  @Override
  public void archiveLoss(Archiving.Loss loss, OpenIncrement into) {
    OpenIncrement.Packer packer = into.packer(schema.plan().archive().staging());
    packer.accept(ArchiveRows.of(loss));
    packer.flush();
  }

  @Override
  public void close() {
    database.close();
  }
}
