package io.tidemark.warehouse.dialect;

import io.tidemark.jdbc.Dialect;
import io.tidemark.jdbc.Sql;
import io.tidemark.model.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Row-level security on PostgreSQL, whose catalog every login can read. */
final class PostgresAccessSetup implements AccessSetupDialect {
  private static final Dialect DIALECT = Dialect.POSTGRES;

  /**
   * One of a table's policies.
   *
   * @param reads whom it lets read which rows, without the table's name; null if it is for writing
   * @param clauses what follows the table in its {@code CREATE POLICY}
   */
  private record Policy(String name, boolean permissive, @Nullable String reads, String clauses) {}

  @Override
  public Optional<String> grantToSeePolicies(Sql sql) {
    return Optional.empty();
  }

  @Override
  public boolean hasRowSecurity(Sql sql, TableShape table) throws SQLException {
    return sql.number(
            "SELECT rowsecurity::int FROM pg_tables WHERE schemaname = ? AND tablename = ?",
            table.name().schema(),
            table.name().name())
        == 1;
  }

  @Override
  public List<String> protectLike(Sql sql, TableShape fact, TableShape copy) throws SQLException {
    if (!hasRowSecurity(sql, fact)) {
      return List.of();
    }
    List<Policy> wanted = policies(sql, fact, copy);
    List<Policy> present = policies(sql, copy, copy);
    boolean enabled = hasRowSecurity(sql, copy);
    List<String> statements = new ArrayList<>();
    List<Policy> kept = new ArrayList<>();
    for (Policy policy : present) {
      // Permissive policies are ORed, so a further one shows more. Restrictive ones are ANDed.
      if (policy.permissive() && readsUnlikeAny(policy, wanted)) {
        statements.add(drop(policy, copy));
      } else {
        kept.add(policy);
      }
    }
    if (enabled
        && statements.isEmpty()
        && wanted.stream()
            .noneMatch(policy -> !policy.permissive() && readsUnlikeAny(policy, present))) {
      return List.of();
    }
    for (Policy policy : wanted) {
      if (!kept.contains(policy)) {
        if (kept.stream().anyMatch(other -> other.name().equals(policy.name()))) {
          statements.add(drop(policy, copy));
        }
        statements.add(
            "CREATE POLICY %s ON %s %s"
                .formatted(DIALECT.quote(policy.name()), copy.quoted(), policy.clauses()));
      }
    }
    if (!enabled) {
      statements.add("ALTER TABLE " + copy.quoted() + " ENABLE ROW LEVEL SECURITY");
    }
    return statements;
  }

  private static boolean readsUnlikeAny(Policy policy, List<Policy> others) {
    return policy.reads() != null
        && others.stream()
            .noneMatch(
                other ->
                    other.permissive() == policy.permissive()
                        && Objects.equals(policy.reads(), other.reads()));
  }

  private static String drop(Policy policy, TableShape table) {
    return "DROP POLICY %s ON %s".formatted(DIALECT.quote(policy.name()), table.quoted());
  }

  /**
   * A table's policies, reworded for {@code target}. A subquery in a policy names its own table.
   */
  private static List<Policy> policies(Sql sql, TableShape table, TableShape target)
      throws SQLException {
    Pattern own = Pattern.compile("(?<![\\w.\"'])" + Pattern.quote(qualifier(sql, table)));
    String other = Matcher.quoteReplacement(qualifier(sql, target));
    return sql.list(
        """
        SELECT policyname, permissive = 'PERMISSIVE', CASE WHEN cmd IN ('ALL', 'SELECT') THEN concat(readers, ' ', qual) END,
          concat('AS ', permissive, ' FOR ', cmd, ' TO ', readers, ' USING (' || qual || ')', ' WITH CHECK (' || with_check || ')')
        FROM pg_policies, LATERAL (SELECT string_agg(quote_ident(r), ', ' ORDER BY r) FROM unnest(roles) r) x (readers)
        WHERE schemaname = ? AND tablename = ? ORDER BY 1\
        """,
        row -> {
          String reads = row.getString(3);
          return new Policy(
              row.getString(1),
              row.getBoolean(2),
              reads == null ? null : own.matcher(reads).replaceAll(other),
              own.matcher(row.getString(4)).replaceAll(other));
        },
        table.name().schema(),
        table.name().name());
  }

  private static String qualifier(Sql sql, TableShape table) throws SQLException {
    return sql.first("SELECT quote_ident(?)", row -> row.getString(1) + ".", table.name().name())
        .orElseThrow();
  }

  @Override
  public List<String> closeToReaders(Sql sql, TableShape fact, TableName own) throws SQLException {
    if (!hasRowSecurity(sql, fact)) {
      return List.of();
    }
    List<String> statements = new ArrayList<>(revocations(sql, fact, own));
    // No REVOKE reaches the members of pg_read_all_data. Row security without a policy does.
    if (sql.number(
            """
            SELECT COUNT(*) FROM pg_class f, pg_roles r
            WHERE f.oid = to_regclass(?) AND r.rolname <> 'pg_read_all_data' AND pg_has_role(r.oid, 'pg_read_all_data', 'MEMBER')
              AND NOT (r.rolbypassrls OR pg_has_role(r.oid, f.relowner, 'USAGE'))
              AND has_database_privilege(r.oid, current_database(), 'CONNECT')
              AND NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'tidemark' AND tablename = lower(?) AND rowsecurity)\
            """,
            fact.quoted(),
            own.name())
        > 0) {
      statements.add("ALTER TABLE " + own + " ENABLE ROW LEVEL SECURITY");
    }
    return statements;
  }

  private static List<String> revocations(Sql sql, TableShape fact, TableName own)
      throws SQLException {
    // A login that only verifies must keep its right. It is known by a policy that shows it every
    // row.
    return sql.list(
        """
        WITH own (oid) AS (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = 'tidemark' AND c.relname = lower(?)),
        lists (acl) AS (
          SELECT relacl FROM pg_class JOIN own USING (oid) WHERE NOT relrowsecurity
          UNION ALL SELECT defaclacl FROM pg_default_acl
          WHERE defaclobjtype = 'r' AND defaclnamespace IN (0, to_regnamespace('tidemark')) AND NOT EXISTS (SELECT FROM own)),
        rights AS (SELECT g.* FROM lists, aclexplode(acl) g)
        SELECT DISTINCT CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END
        FROM pg_class f, rights g LEFT JOIN pg_roles r ON r.oid = g.grantee
        WHERE f.oid = to_regclass(?) AND g.privilege_type = 'SELECT'
          AND (r.oid IS NULL OR NOT (r.rolbypassrls OR pg_has_role(r.oid, f.relowner, 'USAGE') OR EXISTS (
            SELECT FROM rights w WHERE w.privilege_type = 'INSERT' AND pg_has_role(r.oid, NULLIF(w.grantee, 0), 'USAGE'))))
          AND NOT COALESCE((SELECT bool_or(polpermissive AND pg_get_expr(polqual, polrelid) = 'true') AND bool_and(polpermissive)
            FROM pg_policy WHERE polrelid = f.oid AND polcmd IN ('r', '*') AND EXISTS (
              SELECT FROM unnest(polroles) p WHERE CASE WHEN p = 0 THEN true ELSE pg_has_role(r.oid, p, 'USAGE') END)), false)
        ORDER BY 1\
        """,
        row -> "REVOKE SELECT ON %s FROM %s".formatted(own, row.getString(1)),
        own.name(),
        fact.quoted());
  }

  /** None: PostgreSQL withholds a column by granting the others, and that covers no new column. */
  @Override
  public List<String> deniedReaders(Sql sql, TableShape table, String column) {
    return List.of();
  }

  @Override
  public List<String> withholdLike(Sql sql, TableShape fact, TableShape copy) throws SQLException {
    List<String> statements = new ArrayList<>();
    for (String role : granteesByDefault(sql, "r")) {
      if (sql.number(
              "SELECT (NOT has_table_privilege(CASE ? WHEN 'PUBLIC' THEN 'public' ELSE"
                  + " pg_get_userbyid(to_regrole(?)) END, to_regclass(?), 'SELECT'))::int",
              role,
              role,
              fact.quoted())
          == 1) {
        statements.add("REVOKE SELECT ON %s FROM %s".formatted(copy.quoted(), role));
      }
    }
    return statements;
  }

  /**
   * The quoted roles that {@code ALTER DEFAULT PRIVILEGES} may give a right on a new object.
   *
   * @param kind as {@code pg_default_acl} has it
   */
  static List<String> granteesByDefault(Sql sql, String kind) throws SQLException {
    return sql.list(
        """
        SELECT DISTINCT CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END
        FROM pg_default_acl d, aclexplode(d.defaclacl) g WHERE d.defaclobjtype::text = ? AND g.grantee <> d.defaclrole ORDER BY 1\
        """,
        row -> row.getString(1),
        kind);
  }

  @Override
  public List<String> requireAllRows(Sql sql, TableShape table, String message) {
    String name = DIALECT.literal(table.quoted());
    return List.of(
        "DO "
            + DIALECT.literal(
                "BEGIN IF %s THEN RAISE USING MESSAGE = %s; END IF; END"
                    .formatted(
                        PostgresWarehouse.HIDES_ROWS.formatted(name), DIALECT.literal(message))));
  }

  @Override
  public boolean bypassesPolicies(Sql sql, TableName view, TableShape fact) throws SQLException {
    return hasRowSecurity(sql, fact)
        && sql.number(
                """
                SELECT COUNT(*) FROM pg_class WHERE oid = to_regclass(?) AND pg_get_viewdef(oid) NOT LIKE '%row_security_active(%'
                  AND NOT COALESCE((SELECT option_value::boolean FROM pg_options_to_table(reloptions) WHERE option_name = 'security_invoker'), false)\
                """,
                DIALECT.quote(view))
            > 0;
  }

  @Override
  public void holdForCounting(Sql sql, TableShape table) {
    // The catalog says whether a policy applies.
  }
}
