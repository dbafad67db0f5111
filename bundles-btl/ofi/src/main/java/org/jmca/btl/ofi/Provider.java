package org.jmca.btl.ofi;

import static org.jmca.btl.ofi.Constants.FI_LOCAL_COMM;
import static org.jmca.btl.ofi.Constants.FI_MSG_PREFIX;
import static org.jmca.btl.ofi.Constants.FI_REMOTE_COMM;

import java.util.stream.Stream;

/**
 * One provider on one device, with what it offers and demands. It is a view of an {@code fi_info}.
 */
final class Provider {
  final long info;
  final String name;
  final String domain;

  Provider(long info) {
    this.info = info;
    this.name = Field.FABRIC_PROV_NAME.text(Field.INFO_FABRIC_ATTR.get(info));
    this.domain = Field.DOMAIN_NAME.text(Field.INFO_DOMAIN_ATTR.get(info));
  }

  /** A layered provider, such as {@code tcp;ofi_rxm}, also answers to each of its parts. */
  boolean answersTo(String word) {
    return name.equalsIgnoreCase(word)
        || Stream.of(name.split(";", -1)).anyMatch(word::equalsIgnoreCase);
  }

  boolean offers(long capability) {
    return (Field.INFO_CAPS.get(info) & capability) != 0;
  }

  boolean demandsOfMemory(long mode) {
    return (Field.DOMAIN_MR_MODE.get(Field.INFO_DOMAIN_ATTR.get(info)) & mode) != 0;
  }

  boolean isLoopback() {
    return domain.equals("lo");
  }

  boolean reachesOtherHosts() {
    long caps = Field.INFO_CAPS.get(info) | Field.DOMAIN_CAPS.get(Field.INFO_DOMAIN_ATTR.get(info));
    // The shm of 1.17 states neither.
    return !isLoopback()
        && !name.equals("shm")
        && (caps & (FI_LOCAL_COMM | FI_REMOTE_COMM)) != FI_LOCAL_COMM;
  }

  /** The room that it wants before each message. */
  int prefix() {
    return (Field.INFO_MODE.get(info) & FI_MSG_PREFIX) == 0
        ? 0
        : size(Field.ENDPOINT_MSG_PREFIX_SIZE, Field.INFO_EP_ATTR);
  }

  int longestMessage() {
    return size(Field.ENDPOINT_MAX_MSG_SIZE, Field.INFO_EP_ATTR);
  }

  int longestInjected() {
    return size(Field.TX_INJECT_SIZE, Field.INFO_TX_ATTR);
  }

  int mostSends() {
    return size(Field.TX_SIZE, Field.INFO_TX_ATTR);
  }

  int mostReceives() {
    return size(Field.RX_SIZE, Field.INFO_RX_ATTR);
  }

  int keyBytes() {
    return size(Field.DOMAIN_MR_KEY_SIZE, Field.INFO_DOMAIN_ATTR);
  }

  private int size(Field size, Field attributes) {
    long unsigned = size.get(attributes.get(info));
    return unsigned < 0 ? Integer.MAX_VALUE : (int) Math.min(unsigned, Integer.MAX_VALUE);
  }

  @Override
  public String toString() {
    return name + " on " + domain;
  }
}
