package org.jmca.spi.op;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;

/**
 * The standard's operations. Integers wrap round. MAX and MIN of floating-point numbers are those
 * of {@link Math}, so a NaN wins whatever the order of the operands.
 */
public enum Predefined implements Reduction {
  MAX,
  MIN,
  SUM,
  PROD,
  LAND,
  BAND,
  LOR,
  BOR,
  LXOR,
  BXOR,
  /** The least value; among equals, the lowest index. */
  MINLOC,
  /** The greatest value; among equals, the lowest index. */
  MAXLOC,
  /** Takes {@code in}. Only for one-sided accumulates. */
  REPLACE,
  /** Keeps {@code inOut}. Only for one-sided accumulates. */
  NO_OP;

  @Override
  public boolean isCommutative() {
    return this != REPLACE && this != NO_OP;
  }

  @Override
  public boolean isUserCode() {
    return false;
  }

  @Override
  public void check(TypeMap type) {
    if (this == REPLACE || this == NO_OP) {
      throw new MpiError(ErrorClass.OP, this + " is only for one-sided accumulate calls");
    }
    if (!isDefinedOn(type)) {
      throw undefinedOn(type);
    }
  }

  @Override
  public boolean suits(ElementKind memory, TypeMap type) {
    if (memory.holds(type)) {
      return true;
    }
    return switch (this) {
      case BAND, BOR, BXOR, REPLACE, NO_OP -> memory.holdsBitsOf(type);
      // Only an order tells a char from a short.
      case SUM, PROD, LAND, LOR, LXOR ->
          (memory == ElementKind.CHAR || memory == ElementKind.SHORT) && memory.holdsBitsOf(type);
      case MAX, MIN, MINLOC, MAXLOC -> false;
    };
  }

  /**
   * Whether {@link #apply} takes the type. An accumulate asks this of {@link TypeMap#element()}.
   */
  public boolean isDefinedOn(TypeMap type) {
    if (this == REPLACE || this == NO_OP) {
      return true;
    }
    Primitive kind = type.primitive();
    if (!type.isPredefined()) {
      return false;
    }
    if (kind == null || kind.size() != type.size()) {
      return this == MINLOC || this == MAXLOC;
    }
    return switch (kind) {
      case PACKED -> false;
      case FLOAT_COMPLEX, DOUBLE_COMPLEX -> this == SUM || this == PROD;
      case FLOAT, DOUBLE -> this == SUM || this == PROD || this == MAX || this == MIN;
      case BOOLEAN, BYTE, SIGNED_BYTE, CHAR, SHORT, INT, LONG -> this != MINLOC && this != MAXLOC;
    };
  }

  @Override
  public void apply(
      Object in, long inOffset, Object inOut, long inOutOffset, long count, TypeMap type) {
    Primitive kind = type.primitive();
    if (!isDefinedOn(type)) {
      throw undefinedOn(type);
    } else if (this == REPLACE) {
      TypeMap.copy(in, inOffset, type, inOut, inOutOffset, type, count * type.size());
    } else if (this == MINLOC || this == MAXLOC) {
      Locations.reduce(this == MAXLOC, in, inOffset, inOut, inOutOffset, count, type);
    } else if (this != NO_OP && kind != null) {
      long bytes = count * kind.size();
      if (!Scalars.reduce(this, kind, in, inOffset, inOut, inOutOffset, bytes)) {
        Operands.reduce(this, kind, in, inOffset, inOut, inOutOffset, bytes);
      }
    }
  }

  /** As {@link #apply}, on the sign-extended bits of one INT, LONG, FLOAT or DOUBLE. */
  public long combine(Primitive kind, long in, long inOut) {
    return this == REPLACE ? in : this == NO_OP ? inOut : Scalars.combine(this, kind, in, inOut);
  }

  /** The result of LAND, LOR or LXOR, as 0 or 1. */
  int truth(boolean a, boolean b) {
    boolean result = this == LAND ? a && b : this == LOR ? a || b : a != b;
    return result ? 1 : 0;
  }

  private MpiError undefinedOn(TypeMap type) {
    String advice = type.isPredefined() ? "" : "; use a predefined type or a user operation";
    return new MpiError(ErrorClass.OP, this + " is not defined on " + type + advice);
  }
}
