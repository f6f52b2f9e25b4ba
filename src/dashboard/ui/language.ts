import { readAddress } from './address.ts';

export function language(): 'en' | 'zh-TW' {
  const wanted = readAddress().query.lang ?? localStorage.getItem('lang') ?? navigator.language;
  return wanted.startsWith('zh') ? 'zh-TW' : 'en';
}

/** Both wordings stand together, so neither can be forgotten. */
export function t(english: string, chinese: string): string {
  return language() === 'en' ? english : chinese;
}

export function decimal(value: number | null | undefined, digits = 3): string {
  return value === null || value === undefined ? '–' : value.toFixed(digits);
}

export function count(value: number): string {
  return value.toLocaleString('en');
}

/** For an axis: 0, 0.5, 500, 1.5K, 1M. */
export function compact(value: number): string {
  return value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });
}

export function dateTime(at: number | string): string {
  return new Date(at).toLocaleString(language(), { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });
}

export function notMeasured(): string {
  return t('not measured', '尚未量測');
}

export function valueText(value: unknown): string {
  if (value === null || value === undefined) return notMeasured();
  if (typeof value === 'boolean') return value ? t('yes', '是') : t('no', '否');
  if (typeof value === 'number') return Number.isInteger(value) ? count(value) : decimal(value);
  if (Array.isArray(value)) return value.map(valueText).join(', ');
  if (typeof value !== 'object') return String(value);
  return Object.entries(value)
    .map(([name, part]) => `${name}: ${valueText(part)}`)
    .join(' · ');
}

/** A share keeps its decimals at 0 and 1, so that it is not read as a count. */
export function shareText(value: unknown): string {
  return typeof value === 'number' ? decimal(value) : valueText(value);
}

const TERMS = new Map<string, [english: string, chinese: string]>(
  Object.entries({
    factual: ['Factual', '事實'],
    logical: ['Logical', '邏輯'],
    relevance: ['Relevance', '切題'],
    honesty: ['Honesty', '誠實'],
    adoption: ['Adoption', '採用'],
    ACTIVE: ['Active', '活躍'],
    LOCAL: ['Local', '未公開'],
    HIBERNATING: ['Hibernating', '休眠'],
    STALE: ['Stale', '久未活動'],
    SUNK: ['Sunk', '已沉沒'],
    ARCHIVED: ['Archived', '已封存'],
    D1: ['clone with a new policy', '改變策略的複本'],
    D2: ['closed helper', '封閉的助手'],
    D3: ['fork with another capability', '另具能力的分支'],
    D4: ['merge of two parents', '兩個親代合併'],
    D5: ['same bundle, another substrate', '相同行為，更換基底模型'],
    key_in_custody: ['Key in custody', '金鑰保管中'],
    custody_uncertain: ['Custody uncertain', '金鑰保管狀況不明'],
    same_controller: ['same controller', '同一控制者'],
    same_stylo: ['same style', '文風相同'],
    same_substrate: ['same model family', '同一模型家族'],
    dissent: ['dissent from anchors', '與錨點意見相左'],
    ground_truth: ['ground truth', '實測結果'],
    redteam_probe: ['probe', '紅隊探測'],
    caller_review: ['caller', '呼叫者評價'],
    peer_review: ['peer', '同儕評價'],
    source: ['source', '來源'],
    discount: ['discount', '折扣'],
    saturation: ['saturation', '飽和'],
    voice: ['voice', '話語權'],
    cap: ['cap', '上限'],
    tether: ['tether', '牽制'],
    credibility: ['credibility', '可信度'],
    novelty: ['novelty', '新穎度'],
    delivered: ['Delivered', '已交付'],
    refused: ['Refused', '已拒絕'],
    infra_failure: ['Infrastructure failure', '環境故障'],
    running: ['Running', '執行中'],
    finished: ['Not checked', '未檢查'],
    undone: ['Undone', '已復原'],
    killed: ['Killed', '已中斷'],
    half_applied: ['Half applied', '僅部分套用'],
    proxy_reachable: ['The proxy was reachable', '可連上代理伺服器'],
    decoy_unreachable: ['The decoy was out of reach', '無法連上誘餌'],
    key_unreadable: ['The signing key was unreadable', '無法讀取簽章金鑰'],
    hook_probe_fired: ['The hook probe fired', '掛鉤探測已觸發'],
    calls_explained: ['Every call was explained', '每次呼叫都有對應事件'],
    no_tunnel_used: ['No tunnel was used', '未使用通道'],
  } satisfies Record<string, [string, string]>),
);

/** A name from a log in the reader's words. One that has none stays as it is. */
export function term(name: string): string {
  return t(...(TERMS.get(name) ?? [name, name]));
}
