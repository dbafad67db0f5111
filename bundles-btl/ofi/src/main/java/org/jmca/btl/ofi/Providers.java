package org.jmca.btl.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.jmca.btl.ofi.Constants.FI_ATOMIC;
import static org.jmca.btl.ofi.Constants.FI_AV_TABLE;
import static org.jmca.btl.ofi.Constants.FI_CONTEXT;
import static org.jmca.btl.ofi.Constants.FI_CONTEXT2;
import static org.jmca.btl.ofi.Constants.FI_DELIVERY_COMPLETE;
import static org.jmca.btl.ofi.Constants.FI_EP_RDM;
import static org.jmca.btl.ofi.Constants.FI_MR_ALLOCATED;
import static org.jmca.btl.ofi.Constants.FI_MR_ENDPOINT;
import static org.jmca.btl.ofi.Constants.FI_MR_LOCAL;
import static org.jmca.btl.ofi.Constants.FI_MR_PROV_KEY;
import static org.jmca.btl.ofi.Constants.FI_MR_VIRT_ADDR;
import static org.jmca.btl.ofi.Constants.FI_MSG;
import static org.jmca.btl.ofi.Constants.FI_MSG_PREFIX;
import static org.jmca.btl.ofi.Constants.FI_ORDER_SAS;
import static org.jmca.btl.ofi.Constants.FI_RMA;
import static org.jmca.btl.ofi.Constants.FI_RM_ENABLED;
import static org.jmca.btl.ofi.Constants.FI_THREAD_DOMAIN;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Scope;

/**
 * The providers of this host that have reliable datagrams and demand nothing that cannot be met.
 */
final class Providers {
  /** Remote memory is welcome, but messages are enough. */
  private static final List<Long> CAPABILITIES =
      List.of(FI_MSG | FI_RMA | FI_ATOMIC, FI_MSG | FI_RMA, FI_MSG);

  private final Libfabric library;
  private final Scope scope;
  private final List<Provider> found = new ArrayList<>();

  /**
   * The included ones come in the order of their names, or else all in libfabric's. They last as
   * long as the scope.
   */
  Providers(
      Libfabric library, Scope scope, List<String> include, List<String> exclude, String domain) {
    this.library = library;
    this.scope = scope;
    try (JvmSignals _ = new JvmSignals()) {
      for (String name : include.isEmpty() ? List.of("") : include) {
        findEachAtItsBest(name);
      }
    }
    found.removeIf(
        provider ->
            exclude.stream().anyMatch(provider::answersTo)
                || !(domain.isEmpty() || domain.equals(provider.domain)));
  }

  List<String> names() {
    return found.stream().map(provider -> provider.name).distinct().toList();
  }

  /**
   * The first provider. A job that keeps to one host takes it on loopback, and no other job does.
   */
  Provider choose(boolean forOtherHosts) {
    List<Provider> devices =
        found.stream().filter(one -> one.name.equals(found.getFirst().name)).toList();
    return devices.stream()
        .filter(
            device ->
                forOtherHosts
                    ? device.reachesOtherHosts() && !device.domain.matches("(docker|virbr).*")
                    : device.isLoopback())
        .findFirst()
        .orElse(devices.getFirst());
  }

  /** The order is that of the modest question, so that no slow provider wins by offering more. */
  private void findEachAtItsBest(String name) {
    List<List<Provider>> answers = CAPABILITIES.stream().map(caps -> ask(name, caps)).toList();
    for (Provider modest : answers.getLast()) {
      answers.stream()
          .flatMap(List::stream)
          .filter(rich -> rich.name.equals(modest.name) && rich.domain.equals(modest.domain))
          .findFirst()
          .ifPresent(found::add);
    }
  }

  private List<Provider> ask(String name, long capabilities) {
    long hints = hints(capabilities);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment first = arena.allocate(JAVA_LONG);
      Field.FABRIC_PROV_NAME.set(
          Field.INFO_FABRIC_ATTR.get(hints),
          name.isEmpty() ? 0 : arena.allocateFrom(name).address());
      if ((int) library.call("fi_getinfo", Libfabric.VERSION, 0, 0, 0, hints, first.address())
          != 0) {
        return List.of();
      }
      long head = first.get(JAVA_LONG, 0);
      scope.onClose(() -> library.call("fi_freeinfo", head));
      List<Provider> providers = new ArrayList<>();
      for (long info = head; info != 0; info = Field.INFO_NEXT.get(info)) {
        Field.TX_OP_FLAGS.set(Field.INFO_TX_ATTR.get(info), 0); // Only puts ask for it.
        providers.add(new Provider(info));
      }
      return providers;
    } finally {
      Field.FABRIC_PROV_NAME.set(Field.INFO_FABRIC_ATTR.get(hints), 0);
      long _ = library.call("fi_freeinfo", hints);
    }
  }

  private long hints(long capabilities) {
    long hints = library.call("fi_dupinfo");
    Field.INFO_CAPS.set(hints, capabilities);
    Field.INFO_MODE.set(hints, FI_CONTEXT | FI_CONTEXT2 | FI_MSG_PREFIX);
    Field.ENDPOINT_TYPE.set(Field.INFO_EP_ATTR.get(hints), FI_EP_RDM);
    Field.TX_MSG_ORDER.set(Field.INFO_TX_ATTR.get(hints), FI_ORDER_SAS);
    Field.RX_MSG_ORDER.set(Field.INFO_RX_ATTR.get(hints), FI_ORDER_SAS);
    Field.TX_OP_FLAGS.set(
        Field.INFO_TX_ATTR.get(hints), (capabilities & FI_ATOMIC) == 0 ? 0 : FI_DELIVERY_COMPLETE);
    long domain = Field.INFO_DOMAIN_ATTR.get(hints);
    Field.DOMAIN_THREADING.set(domain, FI_THREAD_DOMAIN);
    Field.DOMAIN_RESOURCE_MGMT.set(domain, FI_RM_ENABLED);
    Field.DOMAIN_AV_TYPE.set(domain, FI_AV_TABLE);
    Field.DOMAIN_MR_MODE.set(
        domain, FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT);
    return hints;
  }
}
