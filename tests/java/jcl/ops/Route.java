package jcl.ops;

import jcl.Device;

/** Each way in which an operation can run. */
enum Route {
    JAVA(Device.java(), false),
    DEVICE_WITHOUT_GROUPS(Device.best(), false),
    DEVICE_IN_GROUPS(Device.best(), true);

    final Target target;

    Route(Device device, boolean favoursGroups) {
        target = new Target(device, null, favoursGroups);
    }
}
