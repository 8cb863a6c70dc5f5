package io.keyway.planner.sql.function;

import static io.keyway.planner.sql.function.Parameter.DATE_OR_TIMESTAMP;
import static io.keyway.planner.sql.function.Parameter.INTERVAL;
import static io.keyway.planner.sql.function.Parameter.NUMBER;
import static io.keyway.planner.sql.function.Parameter.TEXT;
import static io.keyway.planner.sql.function.Parameter.TIME;
import static io.keyway.planner.sql.function.Parameter.WHOLE_NUMBER;

import io.keyway.engine.model.SqlState;
import io.keyway.planner.sql.value.Interval;
import io.keyway.planner.sql.value.SqlValues;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.TextStyle;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;

/** The functions of dates and times. All are exact to the nanosecond. */
public final class DateFunctions {
  /** The seconds from 1970 to the years 0000 and 10000. */
  private static final long FIRST_SECOND = -62_167_219_200L;

  private static final long END_SECOND = 253_402_300_800L;

  static final List<ScalarFunction> ALL =
      List.of(
          field("YEAR", DateUnit.YEAR),
          field("QUARTER", DateUnit.QUARTER),
          field("MONTH", DateUnit.MONTH),
          field("WEEK", DateUnit.WEEK),
          field("DAY", DateUnit.DAY),
          field("DAYOFMONTH", DateUnit.DAY),
          field("DAYOFWEEK", DateUnit.DOW),
          field("DAYOFYEAR", DateUnit.DOY),
          field("HOUR", DateUnit.HOUR),
          field("MINUTE", DateUnit.MINUTE),
          field("SECOND", DateUnit.SECOND),
          ScalarFunction.of(
              "DATE",
              a -> a.timestamp(0).toLocalDate(),
              Signature.of(Type.DATE, DATE_OR_TIMESTAMP),
              Signature.of(Type.DATE, TEXT)),
          ScalarFunction.of(
              "DAYNAME",
              a -> a.timestamp(0).getDayOfWeek().getDisplayName(TextStyle.SHORT, Locale.ROOT),
              Signature.of(Type.VARCHAR, DATE_OR_TIMESTAMP)),
          ScalarFunction.of(
              "MONTHNAME",
              a -> a.timestamp(0).getMonth().getDisplayName(TextStyle.SHORT, Locale.ROOT),
              Signature.of(Type.VARCHAR, DATE_OR_TIMESTAMP)),
          ScalarFunction.of(
              "LAST_DAY",
              a -> a.timestamp(0).toLocalDate().with(TemporalAdjusters.lastDayOfMonth()),
              Signature.of(Type.DATE, DATE_OR_TIMESTAMP)),
          ScalarFunction.of(
              "DATE_TRUNC",
              DateFunctions::truncate,
              Signature.of(types -> dateOrTimestamp(types.get(1)), TEXT, DATE_OR_TIMESTAMP),
              Signature.of(Type.TIME, TEXT, TIME)),
          ScalarFunction.of(
              "TO_TIMESTAMP",
              a -> a.count() == 1 ? fromEpoch(a) : DateFormats.parse(a),
              Signature.of(Type.TIMESTAMP, NUMBER),
              Signature.of(Type.TIMESTAMP, TEXT, TEXT)),
          ScalarFunction.of(
              "CONVERT_TIMEZONE",
              DateFunctions::convertZone,
              Signature.of(Type.TIMESTAMP, TEXT, TEXT, DATE_OR_TIMESTAMP)),
          ScalarFunction.of(
              "UNIX_TIMESTAMP", a -> a.now().getEpochSecond(), Signature.of(Type.BIGINT)));

  private DateFunctions() {}

  public static ScalarFunction extract(DateUnit unit) {
    return field("EXTRACT " + unit, unit).written("EXTRACT(" + unit + " FROM %s)", 0);
  }

  /** {@code FLOOR(x TO unit)}, or {@code CEIL}. */
  public static ScalarFunction round(boolean up, DateUnit unit, DayOfWeek firstDay) {
    String name = up ? "CEIL" : "FLOOR";
    String to = unit + (firstDay == DayOfWeek.SUNDAY ? "" : "(" + firstDay + ")");
    Interval step =
        unit == DateUnit.ISOYEAR
            ? DateUnit.WEEK.times(BigDecimal.valueOf(53))
            : unit.requireLength().times(BigDecimal.ONE);
    return ScalarFunction.of(
            name + " TO " + to,
            a -> {
              LocalDateTime moment = timestamp(a.moment(0));
              LocalDateTime floor = unit.floor(moment, firstDay);
              return as(
                  a.result(),
                  up && floor.isBefore(moment)
                      ? unit.floor((LocalDateTime) Intervals.shift(floor, step), firstDay)
                      : floor);
            },
            Signature.of(types -> dateOrTimestamp(types.get(0)), DATE_OR_TIMESTAMP),
            Signature.of(types -> unit.isTime() ? Type.TIME : null, TIME))
        .written(name + "(%s TO " + to + ")", 0);
  }

  /** {@code TIMESTAMPADD(unit, count, x)}. */
  public static ScalarFunction add(DateUnit unit) {
    boolean keepsDate = !unit.requireLength().isTime();
    return ScalarFunction.of(
            "TIMESTAMPADD " + unit,
            a -> Intervals.shift(a.moment(1), unit.times(BigDecimal.valueOf(a.whole(0)))),
            Signature.of(
                types -> keepsDate ? dateOrTimestamp(types.get(1)) : Type.TIMESTAMP,
                WHOLE_NUMBER,
                DATE_OR_TIMESTAMP),
            Signature.of(Type.TIME, WHOLE_NUMBER, TIME))
        .written("TIMESTAMPADD(" + unit + ", %s, %s)", 0);
  }

  /** {@code TIMESTAMPDIFF(unit, from, to)}. A count too large for an INTEGER is still returned. */
  public static ScalarFunction difference(DateUnit unit) {
    Type type = unit.requireLength().compareTo(DateUnit.SECOND) < 0 ? Type.BIGINT : Type.INTEGER;
    return ScalarFunction.of(
            "TIMESTAMPDIFF " + unit,
            a -> unit.between(timestamp(a.moment(0)), timestamp(a.moment(1))),
            Signature.of(type, DATE_OR_TIMESTAMP, DATE_OR_TIMESTAMP),
            Signature.of(type, TIME, TIME))
        .written("TIMESTAMPDIFF(" + unit + ", %s, %s)", 0);
  }

  /** Converts to a timestamp: a date at midnight, and a time on 1970-01-01. */
  static LocalDateTime timestamp(Temporal moment) {
    return moment instanceof LocalTime time
        ? time.atDate(LocalDate.EPOCH)
        : (LocalDateTime) Type.TIMESTAMP.widen(moment);
  }

  private static Object as(Type type, LocalDateTime moment) {
    return switch (type) {
      case DATE -> moment.toLocalDate();
      case TIME -> moment.toLocalTime();
      default -> moment;
    };
  }

  private static Type dateOrTimestamp(Type operand) {
    return operand == Type.DATE ? Type.DATE : Type.TIMESTAMP;
  }

  private static ScalarFunction field(String name, DateUnit unit) {
    return ScalarFunction.of(
        name,
        a ->
            a.get(0) instanceof Interval interval
                ? unit.of(interval)
                : unit.of(timestamp(a.moment(0))),
        Signature.of(Type.BIGINT, DATE_OR_TIMESTAMP),
        Signature.of(types -> unit.isTime() || unit == DateUnit.EPOCH ? Type.BIGINT : null, TIME),
        Signature.of(Type.BIGINT, INTERVAL));
  }

  private static Object truncate(CallArguments a) {
    LocalDateTime moment = timestamp(a.moment(1));
    DateUnit unit = DateUnit.find(a.text(0));
    if (unit == null
        || unit.compareTo(DateUnit.MILLENNIUM) > 0
        || (a.result() == Type.TIME && !unit.isTime())) {
      throw a.failure(
          SqlState.BAD_SETTING,
          "has no unit %s. Its first argument is a unit such as 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute' or 'second'."
              .formatted(SqlValues.brief(a.get(0))));
    }
    return as(a.result(), unit.floor(moment, DayOfWeek.MONDAY));
  }

  private static Object fromEpoch(CallArguments a) {
    if (a.get(0) instanceof String text && text.matches("\\s*\\d{4}-.*")) {
      return a.timestamp(0);
    }
    BigDecimal seconds = a.decimal(0);
    if (seconds.compareTo(BigDecimal.valueOf(FIRST_SECOND)) < 0
        || seconds.compareTo(BigDecimal.valueOf(END_SECOND)) >= 0) {
      throw a.failure(
          SqlState.BAD_DATETIME,
          "takes seconds, and %s is outside the years 0000 to 9999. Divide milliseconds by 1000.0."
              .formatted(SqlValues.brief(a.get(0))));
    }
    return Intervals.shift(LocalDate.EPOCH.atStartOfDay(), DateUnit.SECOND.times(seconds));
  }

  private static Object convertZone(CallArguments a) {
    try {
      return a.timestamp(2)
          .atZone(ZoneId.of(a.text(0)))
          .withZoneSameInstant(ZoneId.of(a.text(1)))
          .toLocalDateTime();
    } catch (DateTimeException e) {
      throw a.failure(SqlState.BAD_SETTING, "needs two zones, such as 'UTC' and 'Europe/Oslo'.");
    }
  }
}
