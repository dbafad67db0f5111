package org.jmca.itests.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.junit.btl.BtlContract;
import org.jmca.spi.btl.BtlComponent;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** btl/ofi against libfabric's headers, and on its software providers with no runtime around it. */
class ProvidersIT {
  private static URLClassLoader bundle;

  @BeforeAll
  static void load() throws IOException {
    URL[] jar = {Distribution.component("btl/ofi").toUri().toURL()};
    bundle = new URLClassLoader(jar, ProvidersIT.class.getClassLoader());
  }

  @AfterAll
  static void unload() throws IOException {
    bundle.close();
  }

  @Test
  void everyOffsetAndConstantIsThatOfTheHeaders(@TempDir Path folder) throws Exception {
    List<String> claims = new ArrayList<>();
    for (Object field : bundle.loadClass("org.jmca.btl.ofi.Field").getEnumConstants()) {
      String struct = "struct " + read(field, "struct");
      claims.add(
          "offsetof(%s, %s) == %s".formatted(struct, read(field, "member"), read(field, "offset")));
      claims.add(
          "sizeof(((%s *) 0)->%s) == %s"
              .formatted(struct, read(field, "member"), read(field, "bytes")));
    }
    for (Field constant : bundle.loadClass("org.jmca.btl.ofi.Constants").getDeclaredFields()) {
      constant.setAccessible(true);
      String name = constant.getName();
      if (name.startsWith("SIZEOF_")) {
        claims.add(
            "sizeof(struct %s) == %s"
                .formatted(
                    name.substring("SIZEOF_".length()).toLowerCase(Locale.ROOT),
                    constant.get(null)));
      } else if (name.startsWith("FI_")) {
        claims.add("(long long) %s == %sLL".formatted(name, constant.get(null)));
      } else if (name.equals("ROOM_FOR_ATTRIBUTES")) {
        for (String struct : List.of("fi_cq_attr", "fi_av_attr", "fi_cq_err_entry")) {
          claims.add("sizeof(struct %s) <= %s".formatted(struct, constant.get(null)));
        }
      }
    }
    String source =
        Stream.concat(
                Stream.of("fi_atomic", "fi_cm").map("#include <rdma/%s.h>"::formatted),
                claims.stream().map(claim -> "_Static_assert(%s, \"%1$s\");".formatted(claim)))
            .collect(Collectors.joining("\n"));

    assertThat(claims).hasSizeGreaterThan(150);
    Libfabrics.compile(
        Files.writeString(folder.resolve("abi.c"), source), folder.resolve("abi.o"), "-c");
  }

  @TestFactory
  Stream<DynamicNode> itKeepsTheContract() throws ClassNotFoundException {
    var component =
        bundle.loadClass("org.jmca.btl.ofi.OfiComponent").asSubclass(BtlComponent.class);
    return Stream.of("tcp;ofi_rxm", "shm", "strict")
        // It declines the shm of libfabric 2 for ranks of one JVM.
        .filter(
            provider -> !provider.equals("shm") || System.getProperty("libfabric.prefix") == null)
        .map(
            provider ->
                DynamicContainer.dynamicContainer(
                    provider,
                    BtlContract.of(component)
                        .hosts("here", "here")
                        .with("btl_ofi_library", Libfabrics.library(provider))
                        .with("btl_ofi_provider_include", Libfabrics.nameOf(provider))
                        .with("btl_ofi_receive_buffers", provider.equals("strict") ? "5" : "16")
                        .tests()));
  }

  private static Object read(Object object, String name) throws ReflectiveOperationException {
    Field field = object.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(object);
  }
}
