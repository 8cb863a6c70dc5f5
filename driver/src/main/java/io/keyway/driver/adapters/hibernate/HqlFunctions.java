package io.keyway.driver.adapters.hibernate;

import org.hibernate.boot.model.FunctionContributions;
import org.hibernate.dialect.function.CommonFunctionFactory;
import org.hibernate.query.sqm.produce.function.FunctionParameterType;
import org.hibernate.type.BasicTypeRegistry;
import org.hibernate.type.StandardBasicTypes;

/** Keyway's spelling of HQL's functions, where it is not Hibernate's default. */
final class HqlFunctions {
  static final String DIFFERENCE = "timestampdiff(?1,?2,?3)";

  private HqlFunctions() {}

  static void register(FunctionContributions contributions) {
    CommonFunctionFactory functions = new CommonFunctionFactory(contributions);
    functions.ascii();
    functions.bitand();
    functions.bitor();
    functions.bitxor();
    functions.bitnot();
    functions.cbrt();
    functions.char_chr();
    functions.concat_pipeOperator();
    functions.cot();
    functions.degrees();
    functions.everyAny_boolAndOr();
    functions.hypotheticalOrderedSetAggregates_windowEmulation();
    functions.initcap();
    functions.inverseDistributionOrderedSetAggregates();
    functions.listagg(null);
    functions.log10();
    functions.octetLength();
    functions.overlay();
    functions.pi();
    functions.position();
    functions.radians();
    functions.rand();
    functions.repeat();
    functions.reverse();
    functions.soundex();
    functions.space();
    functions.stddevPopSamp();
    functions.substr();
    functions.trunc_dateTrunc();
    functions.dateTrunc();
    functions.varPopSamp();
    functions.windowFunctions();
    BasicTypeRegistry types = contributions.getTypeConfiguration().getBasicTypeRegistry();
    contributions
        .getFunctionRegistry()
        .registerPattern("hex", "cast(?1 as varchar)", types.resolve(StandardBasicTypes.STRING));
    contributions
        .getFunctionRegistry()
        .registerBinaryTernaryPattern(
            "locate",
            types.resolve(StandardBasicTypes.INTEGER),
            "position(?1 in ?2)",
            "coalesce(nullif(position(?1 in substring(?2 from ?3)),0)+(?3)-1,position(?1 in substring(?2 from ?3)))",
            FunctionParameterType.STRING,
            FunctionParameterType.STRING,
            FunctionParameterType.INTEGER,
            contributions.getTypeConfiguration());
  }

  /** HQL's seconds have a fraction, and Keyway's EXTRACT gives whole ones. */
  static String extract(Enum<?> unit) {
    return switch (unit.name()) {
      case "DAY_OF_MONTH" -> "dayofmonth(?2)";
      case "DAY_OF_WEEK" -> "dayofweek(?2)";
      case "DAY_OF_YEAR" -> "dayofyear(?2)";
      case "SECOND" -> "(timestampdiff(nanosecond,floor(?2 to minute),?2)/1e9)";
      default -> "extract(?1 from ?2)";
    };
  }

  static String add(Enum<?> unit) {
    return unit.name().equals("SECOND")
        ? "timestampadd(nanosecond,cast((?2)*1000000000.0 as bigint),?3)"
        : "timestampadd(?1,?2,?3)";
  }
}
