import { api, type Host } from "@/api";
import { useLive } from "./live";

const none: Host[] = [];

/** Every host that can be chosen; none until they are read. */
export const useHosts = () => useLive(api.Hosts, []).data ?? none;
