package io.tidemark.ir;

import static java.util.stream.Collectors.joining;

import io.tidemark.ir.Expr.Op;
import io.tidemark.model.Collation;
import io.tidemark.model.SqlType;
import io.tidemark.model.ValueType;
import java.util.List;
import java.util.stream.Stream;

/** What {@link DefinitionChanges} compares of two queries' plans. */
final class PlanChanges {
  private PlanChanges() {}

  /** All that the plan does, without the types that follow from the source's. */
  static List<String> shape(Node plan) {
    Stream<String> joins =
        branches(plan)
            .flatMap(branch -> branch.join().parts())
            .map(
                part ->
                    "%s of %s, on %s"
                        .formatted(part.required(), part.inputs(), part.conditions().size()));
    Stream<String> clauses =
        plan.allSelects().stream()
            .map(
                select ->
                    "%s %s %s %s"
                        .formatted(
                            select.groupBy().stream().map(PlanChanges::comparison).toList(),
                            select.where() != null,
                            select.groupBy().size(),
                            select.having() != null));
    Stream<String> layers =
        plan.layers().stream()
            .map(
                layer ->
                    layer.numbers()
                        + " "
                        + layer.partition().stream()
                            .map(key -> key.text() + comparison(key))
                            .toList());
    return Stream.of(layers, joins, clauses, expressions(plan).map(PlanChanges::shape))
        .flatMap(each -> each)
        .toList();
  }

  private static String shape(Expr expr) {
    return expr.args().stream()
        .map(PlanChanges::shape)
        .collect(
            joining(
                ", ",
                "%s %s %s %s("
                    .formatted(
                        expr.op(),
                        expr.input(),
                        expr.text().replace("(", "(("),
                        expr.is(Op.CAST)
                            ? expr.type()
                            : comparesTexts(expr) ? comparison(expr.arg(0)) : ""),
                ")"));
  }

  private static boolean comparesTexts(Expr expr) {
    return expr.is(Op.COMPARE)
        || expr.is(Op.LIKE)
        || expr.is(Op.SORT)
        || (expr.is(Op.AGGREGATE) && !expr.picksAny());
  }

  private static String comparison(Expr value) {
    Collation collation = value.type().collation();
    return collation == null || !collation.folds()
        ? ""
        : collation.sensitivity() + (value.type().name().startsWith("n") ? " in Unicode" : "");
  }

  /**
   * The types of the operands that the warehouse computes with. They are compared exactly, since
   * even a wider type can round differently.
   */
  static List<SqlType> operands(Node plan) {
    return expressions(plan)
        .flatMap(Expr::nodes)
        .filter(node -> !node.type().equals(SqlType.CONDITION) && !node.is(Op.AGGREGATE))
        .flatMap(node -> node.args().stream().filter(arg -> arg.type().number() || cutsText(node)))
        .map(arg -> arg.type().collated(null))
        .toList();
  }

  /** Whether the node cuts its text to a length that follows from its arguments' lengths. */
  private static boolean cutsText(Expr node) {
    return node.type().is(SqlType.Family.TEXT)
        && (node.is(Op.ARITHMETIC) || (node.is(Op.CALL) && !node.calls("COALESCE")));
  }

  private static Stream<Expr> expressions(Node plan) {
    Stream<Expr> ofBranches = branches(plan).flatMap(Node.Branch::expressions);
    Stream<Expr> ofView =
        plan.allSelects().stream()
            .flatMap(
                select ->
                    Stream.of(
                            select.expressions(),
                            // Checks for overflow are ignored. A plan that lacks one has the same
                            // totals, and needs no rebuild.
                            select.failures().stream()
                                .filter(failure -> !failure.ofRange())
                                .map(Node.Failure::condition))
                        .flatMap(each -> each));
    return Stream.concat(ofBranches, ofView);
  }

  private static Stream<Node.Branch> branches(Node plan) {
    return plan.allNodes().stream().flatMap(node -> node.branches().stream());
  }

  /** The types in which layers and steps pass their columns on. */
  static List<String> passedOn(Node plan) {
    return plan.hasOneLevel()
        ? List.of()
        : expressions(plan)
            .flatMap(Expr::nodes)
            .filter(node -> node.is(Op.STORED))
            .map(Expr::type)
            .map(
                type ->
                    type.valueType().map(ValueType::roomy)
                        + " "
                        + (type.is(SqlType.Family.INTEGER) ? "" : type.name())
                        + " "
                        + type.collation())
            .toList();
  }
}
