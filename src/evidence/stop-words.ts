const list = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** Words that carry grammar or ask the question, by language. They also tell which language a question is in. */
export const STOP_WORDS: Readonly<Record<string, ReadonlySet<string>>> = {
  en: list(`a about after all also am an and any are as at be because been before being between both but by can could d
    did didn do does doesn doing don during each else for from had has have having he her here him his how i if in into
    is isn it its just ll m many me might much must my no nor not of on onto or other our out over re s shall she should
    so some such t than that the their them then there these they this those to too up upon us ve very was wasn we were
    what whats when where whether which while who whom whose why will with within would you your`),
  de: list(`aber als am an auch auf aus bei bis das dass dem den der deren des die diese diesem dieser durch ein eine
    einem einen einer eines er es für gab gibt haben hat hatte hatten ich ihre im in ist kann können man mit nach nicht
    noch oder sein seine sich sie sind über um und unter viel viele vom von vor wann war waren warum was welche welchem
    welchen welcher welches wem wen wer werden wie wir wird wo wodurch wofür womit wurde wurden zu zum zur`),
  es: list(`a al como cómo con cual cuál cuáles cuando cuándo cuánta cuántas cuánto cuántos de del donde dónde durante el
    en entre era eran es esta está están este fue fueron ha había han hay la las le lo los más no o para por puede que
    qué quién quiénes se según ser sobre son su sus tenía tiene tienen un una y`),
  fr: list(`à a au aux avec c ce ces cette combien comment d dans de des du elle en est et été était il ils l la le les
    leur ne on ont ou où par pas plus pour pourquoi qu quand que quel quelle quelles quels qui quoi sa se ses son sont
    sur un une y`),
  pt: list(`a ao as com como da das de do dos e é em foi foram mais na não nas no nos o onde os ou para por quais qual
    quando quantas quanto quantos que quem são se seu sobre sua tem um uma`),
  it: list(`a al alla che chi come con cosa da dei del della delle di dove e è gli ha hanno i il in l la le nel nella non
    per perché più qual quale quali quando quanti quanto si sono stato su un una`),
  nl: list(`aan als bij dat de die een en er heeft het hoe hoeveel in is met naar niet of om op te van voor waar waarom
    wanneer was wat welke werd wie wordt zijn`),
  pl: list(`co czy dla dlaczego do gdzie i ile jak jaka jaki jakie jest kiedy kto która które który na nie o od oraz po
    przez są się to w z za że`),
  tr: list(`bir bu da de hangi için ile kaç kim kimdir mi mı mu nasıl ne neden nedir nelerdir nerede ve veya`),
  id: list(`adalah apa apakah atau bagaimana berapa dalam dan dari dengan di ini itu kapan ke mana mengapa pada siapa
    untuk yang`),
  vi: list(`ai bao bị các cho có của đã đang đâu để được gì khi không là một nào này nhiêu như những ở ra sao sẽ tại thế
    thì trong và vào về với`),
  ru: list(`а был была были было быть в во где для до его ее её за зачем и из или их к как какая какие каким каких каков
    какова каково какого какое какой каком какую кем когда кого который кто ли на не о об он она они от по почему при с
    сколько со у чего чем что чтобы это является`),
  uk: list(
    `був була були було в від де для до є з за і із коли на не про скільки та у хто це чи чому що як яка який які`,
  ),
  ar: list(`أن أو أي أين إلى إن التي الذي الذين بعد به بها بين تم ذلك على عن في قبل قد كان كانت كم كيف لا لم لماذا ما
    ماذا متى مع من هذا هذه هل هو هي و يتم يمكن`),
  hi: list(`इस उस एक और कब कर करता करते करने कहाँ कहां का कि कितना कितनी कितने किया किस किसके किसने किसे की के कैसे को
    कौन क्या क्यों गई गए गया जब जाता जाती जाते जो तक था थी थे द्वारा नहीं ने पर भी में यह या लिए वह सा सी से हुआ हुई है हैं
    होता होती`),
  zh: list(`的 了 是 在 和 与 及 或 有 被 把 对 从 于 为 以 由 将 会 能 要 都 也 还 中 个 种 些 这 那 其 它 他 她 吗 呢 谁 哪 几 何 什么
    什麼 为什么 怎么 怎样 如何 多少 多久 哪个 哪些 哪里 哪一 哪种 何时 时候 是否 是什么 一个 可以 他们`),
  ja: list(`の は が を に で と も へ か な た て し です ます ですか した する いる ある から まで 何 誰 いつ どこ なぜ どの どう どれ
    いくら について`),
};

/** English words that frame a request. A passage can answer it in full without any of them. */
export const FRAMING_WORDS = list(`according actually anyone anything approximately ask asked basically besides brief
  briefly call called compare compared comparison considered curious current currently describe described detail details
  differ difference differences ensure exactly example examples explain find get give given go going got happen happened
  happens hello help hey hi kind kinds know known latest let like list located look looking made main make makes maybe mean
  means name named need now occur occurred one overview please quick really referred regarding roughly say says
  show someone something sort summarise summarize summary sure take tell term thanks thing things think today trying type
  types understand use used uses using versus vs want wanted way ways wonder wondering work works`);
