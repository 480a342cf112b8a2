package io.tidemark.delta;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.ir.FactDefinition;
import io.tidemark.ir.FactSettings;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.StoredForm;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.Lsn;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.warehouse.control.Definitions;
import io.tidemark.warehouse.control.StoredFact;
import io.tidemark.warehouse.state.KeptTable;
import io.tidemark.warehouse.state.StagingTable;
import io.tidemark.warehouse.state.WorkTables;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinQueryTest {
  /** Its hidden tables were matched so, and the sandbox has no datetime to show it with. */
  @ParameterizedTest
  @EnumSource(Dialect.class)
  void aJoinFactOfFormat2ComparesItsKeysAsTheyAreStored(Dialect dialect) throws Exception {
    FactDefinition definition =
        StoredForm.read(
            Definitions.toJson(
                Map.of(
                    "table",
                    new TableName("fact", "F"),
                    "inputs",
                    List.of(
                        keyedBy(ValueType.DATETIME),
                        keyedBy(new ValueType(ValueType.Kind.TIMESTAMP, 0, 3))))));
    List<StagingTable.Layout> layouts = StagingTable.Layout.of(definition);
    StoredFact fact =
        new StoredFact(
            1,
            definition,
            StoredFact.State.LIVE,
            new WorkTables(
                new TreeMap<>(
                    Map.of(
                        0, new KeptTable(1, layouts.get(0)), 1, new KeptTable(2, layouts.get(1))))),
            FactSettings.NONE,
            null,
            null,
            null,
            List.of(),
            new StoredFact.Standing(null, null, Lsn.ZERO, false, 0));

    assertThat(JoinQuery.totals(dialect, definition.plan(), fact.hiddenTables()))
        .contains("ON (i0.k0 = i1.k0)");
  }

  private static Map<String, Object> keyedBy(ValueType type) {
    return Map.of(
        "source",
        new TableName("dbo", "T"),
        "where",
        "",
        "joinKeys",
        List.of(new Field("At", "[at]", type)),
        "dimensions",
        List.of(),
        "measures",
        List.of(new Field("Rows", "1", ValueType.INT)),
        "columns",
        List.of());
  }
}
