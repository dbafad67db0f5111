package org.jmca.itests.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Count;
import mpi.Datatype;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** The lives of datatypes, their attributes, and info objects. */
final class HandleCases {
  private HandleCases() {}

  static void freeingADuplicateLeavesEachPredefinedTypeWhole(Intracomm world)
      throws MPIException, IllegalAccessException {
    List<Object> deleted = new ArrayList<>();
    int key =
        Datatype.createKeyval(
            (_, _, value) -> "copy of " + value, (_, _, value) -> deleted.add(value));
    int other = 1 - world.getRank();
    for (Field field : MPI.class.getFields()) {
      if (field.get(null) instanceof Datatype type && type != MPI.DATATYPE_NULL) {
        type.setAttr(key, field.getName());
        Datatype duplicate = type.dup();
        assertThat(duplicate.getAttr(key)).isEqualTo("copy of " + field.getName());
        duplicate.free();
        fails(MPI.ERR_TYPE, "predefined", type::free);

        byte[] ones = new byte[16];
        byte[] got = new byte[16];
        Arrays.fill(ones, (byte) 1);
        world.sendRecv(ones, 1, type, other, 0, got, 1, type, other, 0);
        assertThat(IntStream.range(0, 16).map(i -> got[i]).sum()).isEqualTo(type.getByteSize());
        type.deleteAttr(key);
        assertThat(deleted).containsExactly("copy of " + field.getName(), field.getName());
        deleted.clear();
      }
    }
    Datatype.freeKeyval(key);
  }

  static void plainAttributesAreSnapshots() throws MPIException {
    int key = Datatype.createKeyval();
    int[] value = {1};
    try (Datatype type = MPI.INT.dup()) {
      assertThat(type.getAttr(key)).isNull();
      type.setAttr(key, value);
      value[0] = 2;
      assertThatThrownBy(() -> type.setAttr(key, new Object())).isInstanceOf(MPIException.class);

      assertThat((int[]) type.clone().getAttr(key))
          .containsExactly(1)
          .isNotSameAs(type.getAttr(key));
      fails(MPI.ERR_KEYVAL, "datatype", () -> type.getAttr(Comm.createKeyval()));
      Datatype.freeKeyval(key);
      fails(MPI.ERR_KEYVAL, "freed", () -> type.setAttr(key, 1));
    }
  }

  static void aFailedCopyDeletesTheCopiesBeforeIt() throws MPIException {
    List<Object> deleted = new ArrayList<>();
    int good = Datatype.createKeyval((_, _, _) -> "copy", (_, _, value) -> deleted.add(value));
    int bad =
        Datatype.createKeyval(
            (_, _, _) -> {
              throw new MPIException("no copies");
            },
            (_, _, value) -> deleted.add(value));
    try (Datatype type = MPI.INT.dup()) {
      type.setAttr(good, "replaced");
      type.setAttr(good, "older");
      type.setAttr(bad, "newer");
      assertThatThrownBy(type::dup).hasMessageContaining("no copies");
    }
    assertThat(deleted).containsExactly("replaced", "copy", "newer", "older");
  }

  static void unusableTypesSayWhy(Intracomm world) throws MPIException {
    int[] data = new int[2];
    try (Datatype type = Datatype.createContiguous(2, MPI.INT)) {
      fails(MPI.ERR_TYPE, "not committed", () -> world.send(data, 1, type, 0, 0));
      type.free();
      assertThat(type.isNull()).isTrue();
      fails(MPI.ERR_TYPE, "freed", type::free);
      fails(MPI.ERR_TYPE, "freed", () -> world.send(data, 1, type, 0, 0));
    }
    fails(MPI.ERR_TYPE, "DATATYPE_NULL", () -> Datatype.createContiguous(1, MPI.DATATYPE_NULL));
    fails(MPI.ERR_COUNT, "-1", () -> Datatype.createContiguous(-1, MPI.INT));
  }

  static void namesAreThoseOfC() throws MPIException {
    assertThat(
            List.of(
                MPI.BOOLEAN.getName(), MPI.CHAR.getName(), MPI.INT.getName(), MPI.INT2.getName()))
        .containsExactly("MPI_UINT8_T", "MPI_UINT16_T", "MPI_INT32_T", "MPI_2INT");
    Datatype type = Datatype.createContiguous(2, MPI.INT);
    assertThat(type.getName()).isEmpty();
    type.setName("x".repeat(100));
    assertThat(type.getName()).hasSize(MPI.MAX_OBJECT_NAME - 1);
  }

  static void countsCompareByValue() {
    assertThat(new Count(1L << 40)).isEqualTo(new Count(1L << 40));
    assertThat(new Count(1L << 40).compareTo(new Count(0))).isPositive();
  }

  static void infoKeepsItsOrder() throws MPIException {
    Info info = new Info();
    info.set("b", "1");
    info.set("a", "2");
    info.set("b", "3");
    Info copy = info.dup();
    info.delete("b");

    assertThat(List.of(copy.getKey(0), copy.getKey(1), copy.get("b")))
        .containsExactly("b", "a", "3");
    assertThat(info.size()).isEqualTo(1);
    assertThat(info.get("b")).isNull();
    fails(MPI.ERR_INFO_NOKEY, "'b'", () -> info.delete("b"));
    fails(MPI.ERR_INFO_KEY, "37", () -> info.set("k".repeat(37), "v"));
    fails(MPI.ERR_INFO_VALUE, "257", () -> info.set("k", "v".repeat(257)));
    fails(MPI.ERR_INFO, "predefined", MPI.INFO_ENV::free);
    info.free();
    fails(MPI.ERR_INFO, "freed", info::size);
  }
}
